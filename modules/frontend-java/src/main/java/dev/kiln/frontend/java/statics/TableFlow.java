package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Relation;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ConstantDescs;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Follows a table, or an object that holds one, from the instruction that loads it: through rows, fields, local
 * variables and calls. It loses sight of one that is put in a field or an array.
 */
final class TableFlow {
    /** What becomes of a table. A later constant outweighs an earlier one. */
    enum Fate {
        READ,
        RETURNED,
        WRITTEN_THROUGH_ALIAS,
        WRITTEN
    }

    /** The methods of {@code Arrays} that write their first argument. */
    private static final Set<String> WRITERS = Set.of("fill", "setAll", "parallelSetAll", "sort", "parallelSort");

    /** Those of the JDK and of Kiln's buffers that fill an array, or give a way to. */
    private static final Set<String> FILLERS =
            Set.of("copyTo", "get", "nextBytes", "read", "readFully", "readNBytes", "wrap");

    private static final int MAX_DEPTH = 64;

    private final Classes classes;

    /** For each method, by the index from which a variable holds the table and by the variable's slot. */
    private final Map<MethodInfo, Map<Long, Fate>> variables = new HashMap<>();

    private int depth;

    TableFlow(Classes classes) {
        this.classes = classes;
    }

    /** Follows what an instruction pushes, along one path, to the instruction that takes it off the stack. */
    Fate after(MethodInfo method, int load) {
        Code code = method.code();
        Fate written = Fate.WRITTEN;
        int above = 0;
        for (int i = load + 1; ; i++) {
            Instruction instruction = code.at(i);
            Opcode opcode = instruction.opcode();
            int taken = taken(instruction);
            MethodRef called = instruction instanceof InvokeInstruction call ? MethodRef.of(call) : null;
            if (opcode == Opcode.GOTO && code.jump(i).target() > i) {
                i = code.jump(i).target() - 1;
            } else if (opcode == Opcode.AALOAD && above == 1) {
                above = 0; // A row is part of its table.
            } else if (above == 1 && called != null && called.is(ConstantDescs.CD_List, "get")) {
                above = 0;
                written = Fate.WRITTEN_THROUGH_ALIAS;
            } else if (above == 0 && givesPart(instruction)) {
                written = Fate.WRITTEN_THROUGH_ALIAS;
            } else if (above == 0 && instruction instanceof StoreInstruction store) {
                return inVariable(method, i + 1, store.slot());
            } else if (taken < 0) {
                // A compound assignment copies the array and the index, to load before it stores.
                boolean stores = opcode == Opcode.DUP2
                        ? above == 1 && code.opcode(i + 1).kind() == Opcode.Kind.ARRAY_LOAD
                        : opcode.kind() == Opcode.Kind.ARRAY_STORE && above == 2;
                return stores ? written : opcode == Opcode.ARETURN && above == 0 ? Fate.RETURNED : Fate.READ;
            } else if (taken <= above) {
                boolean gives = opcode.kind() != Opcode.Kind.BRANCH
                        && opcode.kind() != Opcode.Kind.INCREMENT
                        && (called == null || !called.isVoid());
                above += (gives ? 1 : 0) - taken;
            } else if (called == null) {
                return Fate.READ;
            } else if (writesArgument(called, taken - 1 - above)) {
                return written;
            } else if (mayFill(called, above)) {
                return Fate.WRITTEN_THROUGH_ALIAS;
            } else {
                Fate inCallee = asArgument(called, above);
                if (inCallee != Fate.RETURNED) {
                    return inCallee;
                }
                above = 0;
                written = Fate.WRITTEN_THROUGH_ALIAS;
            }
        }
    }

    private static boolean givesPart(Instruction instruction) {
        return instruction.opcode() == Opcode.CHECKCAST
                || (instruction.opcode() == Opcode.GETFIELD
                        && !((FieldInstruction) instruction).typeSymbol().isPrimitive());
    }

    /** Follows the argument that has so many others after it. */
    private Fate asArgument(MethodRef called, int later) {
        MethodInfo callee = Library.contains(called.owner()) ? null : classes.method(called);
        if (callee == null || !callee.hasCode()) {
            return Fate.READ;
        }
        int parameter = called.type().parameterCount() - 1 - later;
        int slot = callee.isStatic() || parameter < 0 ? 0 : 1;
        for (int i = 0; i < parameter; i++) {
            slot += TypeKind.from(called.type().parameterType(i)).slotSize();
        }
        return inVariable(callee, 0, slot);
    }

    /** Follows each use of a variable, in the order of the code, until it is assigned again. */
    private Fate inVariable(MethodInfo method, int from, int slot) {
        variables.putIfAbsent(method, new HashMap<>());
        Map<Long, Fate> known = Objects.requireNonNull(variables.get(method));
        long key = ((long) from << Integer.SIZE) | slot;
        Fate fate = known.putIfAbsent(key, Fate.READ);
        if (fate != null) {
            return fate;
        }
        fate = Fate.READ;
        Code code = method.code();
        depth++;
        for (int i = from; i < code.size() && depth < MAX_DEPTH; i++) {
            if (code.at(i) instanceof StoreInstruction store && store.slot() == slot) {
                break;
            }
            if (code.at(i) instanceof LoadInstruction load && load.slot() == slot) {
                Fate one = after(method, i);
                fate = one.compareTo(fate) > 0 ? one : fate;
            }
        }
        depth--;
        fate = fate == Fate.WRITTEN ? Fate.WRITTEN_THROUGH_ALIAS : fate;
        known.put(key, fate);
        return fate;
    }

    private static boolean writesArgument(MethodRef called, int argument) {
        return called.is(Library.SYSTEM, "arraycopy")
                ? argument == 2
                : argument == 0 && called.owner().equals(Library.ARRAYS) && WRITERS.contains(called.name());
    }

    /** Returns whether a library's method may write the argument that has so many others after it. */
    private static boolean mayFill(MethodRef called, int later) {
        int parameter = called.type().parameterCount() - 1 - later;
        String owner = called.owner().descriptorString();
        if (owner.equals("Ljava/lang/foreign/MemorySegment;") && called.name().equals("copy")) {
            return parameter == 3 && called.type().parameterType(parameter).equals(ConstantDescs.CD_Object);
        }
        return (Library.isJdk(called.owner()) || owner.startsWith("Ldev/kiln/runtime/"))
                && FILLERS.contains(called.name())
                && parameter >= 0
                && called.type().parameterType(parameter).isArray();
    }

    /** Returns how many values a part of an expression takes off the stack, or -1 for any other instruction. */
    private static int taken(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return switch (opcode.kind()) {
            case LOAD, CONSTANT, INCREMENT, NEW_OBJECT -> 0;
            case CONVERT, TYPE_CHECK -> 1;
            case ARRAY_LOAD -> 2;
            case OPERATOR -> opcode == Opcode.ARRAYLENGTH || Operator.of(opcode) == Operator.NEGATE ? 1 : 2;
            case FIELD_ACCESS -> opcode == Opcode.GETSTATIC ? 0 : opcode == Opcode.GETFIELD ? 1 : -1;
            case STACK -> opcode == Opcode.DUP ? 0 : -1;
            case BRANCH ->
                switch (opcode) {
                    case GOTO, GOTO_W -> -1;
                    case IFNULL, IFNONNULL -> 1;
                    default -> Relation.isWithZero(opcode) ? 1 : 2;
                };
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> Operands.dimensions(instruction);
            case INVOKE ->
                ((InvokeInstruction) instruction).typeSymbol().parameterCount()
                        + (opcode == Opcode.INVOKESTATIC ? 0 : 1);
            case INVOKE_DYNAMIC ->
                ((InvokeDynamicInstruction) instruction).typeSymbol().parameterCount();
            default -> -1;
        };
    }
}
