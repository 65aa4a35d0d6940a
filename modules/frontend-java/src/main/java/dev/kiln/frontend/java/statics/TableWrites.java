package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Relation;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@code static final} arrays that are not constant: the host stores to them after their class is initialised,
 * and the kernel's copy would miss that. It sees stores through the field's own name, not through an alias.
 */
public final class TableWrites {
    /** The methods of {@code Arrays} that write their first argument. */
    private static final Set<String> WRITERS = Set.of("fill", "setAll", "parallelSetAll", "sort", "parallelSort");

    private final Classes classes;
    private final Set<ClassDesc> scanned = new HashSet<>();
    private final Map<FieldInfo, Place> writes = new HashMap<>();

    public TableWrites(Classes classes) {
        this.classes = classes;
    }

    /** Returns a store to a table in its own class, the classes nested there, or the class that uses it. */
    public @Nullable Place find(FieldInfo table, ClassInfo user) {
        List<ClassDesc> types = new ArrayList<>(List.of(table.owner.type, user.type));
        types.addAll(table.owner.nestMembers);
        for (ClassDesc type : types) {
            ClassInfo info = scanned.add(type) ? classes.find(type) : null;
            if (info != null) {
                for (MethodInfo method : info.methods()) {
                    scan(method);
                }
            }
        }
        return writes.get(table);
    }

    private void scan(MethodInfo method) {
        for (int i = 0; method.hasCode() && i < method.code().size(); i++) {
            Code code = method.code();
            if (code.at(i) instanceof FieldInstruction load
                    && load.opcode() == Opcode.GETSTATIC
                    && load.typeSymbol().isArray()
                    && isStoredTo(code, i)) {
                FieldInfo field = classes.field(FieldRef.of(load));
                if (field != null && !initialises(method, field.owner)) {
                    writes.putIfAbsent(field, new Place(method, code.line(i), null));
                }
            }
        }
    }

    /** Returns whether a class's initialiser reaches a method. */
    private boolean initialises(MethodInfo method, ClassInfo type) {
        MethodInfo initializer = type.initializer();
        if (initializer == null) {
            return false;
        }
        Set<MethodInfo> seen = new HashSet<>(Set.of(initializer));
        for (var work = new ArrayDeque<>(seen); !work.isEmpty() && !seen.contains(method); ) {
            for (Instruction instruction : work.remove().code().instructions) {
                MethodRef called = Operands.reachedMethod(instruction);
                MethodInfo callee = called == null || Library.contains(called.owner()) ? null : classes.method(called);
                if (callee != null && callee.hasCode() && seen.add(callee)) {
                    work.add(callee);
                }
            }
        }
        return seen.contains(method);
    }

    /** Follows the array that an instruction loads, along one path, to the instruction that takes it off the stack. */
    private static boolean isStoredTo(Code code, int load) {
        int above = 0;
        for (int i = load + 1; ; i++) {
            Opcode opcode = code.opcode(i);
            int taken = taken(code.at(i));
            MethodRef called = code.at(i) instanceof InvokeInstruction call ? MethodRef.of(call) : null;
            if (opcode == Opcode.GOTO && code.jump(i).target() > i) {
                i = code.jump(i).target() - 1;
            } else if (opcode == Opcode.AALOAD && above == 1) {
                above = 0; // A row is part of its table.
            } else if (taken < 0) {
                // A compound assignment copies the array and the index, to load before it stores.
                return opcode == Opcode.DUP2
                        ? above == 1 && code.opcode(i + 1).kind() == Opcode.Kind.ARRAY_LOAD
                        : opcode.kind() == Opcode.Kind.ARRAY_STORE && above == 2;
            } else if (taken > above) {
                return called != null && writesArgument(called, taken - 1 - above);
            } else {
                boolean gives = opcode.kind() != Opcode.Kind.BRANCH
                        && opcode.kind() != Opcode.Kind.INCREMENT
                        && (called == null || !called.isVoid());
                above += (gives ? 1 : 0) - taken;
            }
        }
    }

    private static boolean writesArgument(MethodRef called, int argument) {
        return called.is(Library.SYSTEM, "arraycopy")
                ? argument == 2
                : argument == 0 && called.owner().equals(Library.ARRAYS) && WRITERS.contains(called.name());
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
