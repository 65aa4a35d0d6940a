package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One decoded instruction. Which fields are set depends on the opcode; none changes after {@link Code} made it. */
public final class Op {
    private static final int[] NONE = {};

    public final Opcode opcode;
    public final int line;

    /** A local variable's slot, or a number of dimensions. */
    public int operand;

    /** A number or a string to load, or the amount of an increment. Null for any other constant. */
    public @Nullable Object constant;

    /** The class of a member, of a bootstrap method, or that a type instruction names. */
    public String owner = "";

    public String name = "";

    /** The type of a member, of a new array, or of a local variable. */
    public String descriptor = "";

    /** Indices of instructions. A switch has its default last. */
    public int[] targets = NONE;

    public int[] keys = NONE;

    /** The call that a lambda makes. */
    public @Nullable Op body;

    /** The cases of a switch on patterns: a class, an enum constant's name after a dot, or else an empty string. */
    public List<String> labels = List.of();

    public Op(Opcode opcode, int line) {
        this.opcode = opcode;
        this.line = line;
    }

    /** Returns whether the next instruction can run straight after this one. */
    boolean fallsThrough() {
        return switch (opcode.kind()) {
            case RETURN, THROW_EXCEPTION, TABLE_SWITCH, LOOKUP_SWITCH, DISCONTINUED_RET -> false;
            default -> opcode != Opcode.GOTO && opcode != Opcode.GOTO_W;
        };
    }

    /** Returns where a switch goes for a value. */
    public int targetOf(int key) {
        int i = 0;
        while (i < keys.length && keys[i] != key) {
            i++;
        }
        return targets[i];
    }

    /** Returns whether this calls a static method of the JDK that is a function from primitives to a primitive. */
    public boolean isArithmetic() {
        return (isMath() || Primitive.boxedBy(owner) != null)
                && MethodInfo.isPrimitive(descriptor)
                && !name.equals("random");
    }

    private boolean isMath() {
        return owner.equals("java/lang/Math") || owner.equals("java/lang/StrictMath");
    }

    /** Returns the member as a user would write it. */
    public String member() {
        return ClassInfo.simpleName(owner) + "." + name;
    }
}
