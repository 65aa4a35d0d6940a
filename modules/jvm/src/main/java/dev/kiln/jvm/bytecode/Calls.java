package dev.kiln.jvm.bytecode;

import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.DirectMethodHandleDesc;

/** Tells kinds of instruction apart. */
public final class Calls {
    private static final String GPU = "dev/kiln/gpu/Gpu";

    private Calls() {}

    /** Returns whether a method, of a class with this internal name, makes the lanes of a subgroup meet. */
    static boolean meets(String owner, String name) {
        return owner.equals(GPU)
                && (name.startsWith("shuffle")
                        || name.equals("ballot")
                        || name.equals("match")
                        || name.equals("subgroupBarrier"));
    }

    /** Returns whether a call is sure to run none of the program's code, and nothing that asks where the thread is. */
    public static boolean isPlain(InvokeInstruction call) {
        String owner = call.owner().asInternalName();
        String name = call.name().stringValue();
        if (owner.startsWith("dev/kiln/gpu/")) {
            boolean waits = name.startsWith("atomic") || name.equals("fence") || name.equals("barrier");
            return !owner.contains("KernelRef") && !waits && !name.startsWith("shared") && !meets(owner, name);
        }
        return owner.matches("java/lang/(Math|StrictMath|Boolean|Byte|Character|Short|Integer|Long|Float|Double)")
                || (name.equals("<init>") && owner.matches("java/lang/(Object|Record)"));
    }

    public static boolean copiesArray(InvokeInstruction call) {
        return call.owner().name().equalsString("java/lang/System")
                && call.name().equalsString("arraycopy");
    }

    /** Returns whether a call may store to an array that it is given, other than by an atomic operation or a copy. */
    public static boolean storesInBulk(InvokeInstruction call) {
        String method = call.owner().asInternalName() + "." + call.name();
        return method.matches("java/util/Arrays.(fill|setAll|sort)|" + GPU + ".copy128");
    }

    /** Returns the internal name of a method's class. */
    public static String ownerOf(DirectMethodHandleDesc method) {
        String descriptor = method.owner().descriptorString();
        return method.owner().isArray() ? descriptor : descriptor.substring(1, descriptor.length() - 1);
    }

    public static boolean asksForClass(InvokeInstruction call) {
        return call.name().equalsString("getClass") && call.type().equalsString("()Ljava/lang/Class;");
    }

    /** Returns whether an instruction reads the field that turns a class's {@code assert}s off. */
    public static boolean asksForAssertions(FieldInstruction field) {
        return field.opcode() == Opcode.GETSTATIC && field.name().equalsString("$assertionsDisabled");
    }
}
