package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Place;
import java.lang.classfile.Opcode;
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
    private static final Set<String> WRITE_FIRST_ARGUMENT =
            Set.of("Arrays.fill", "Arrays.setAll", "Arrays.parallelSetAll", "Arrays.sort", "Arrays.parallelSort");

    private final Classes classes;
    private final Set<String> scanned = new HashSet<>();
    private final Map<String, Place> writes = new HashMap<>();

    public TableWrites(Classes classes) {
        this.classes = classes;
    }

    /** Returns a store to a table in its own class, the classes nested there, or the class that uses it. */
    public @Nullable Place find(ClassInfo.Field table, ClassInfo user) {
        List<String> names = new ArrayList<>(List.of(table.owner().name, user.name));
        names.addAll(table.owner().nestMembers);
        for (String name : names) {
            ClassInfo type = scanned.add(name) ? classes.find(name) : null;
            if (type != null) {
                scan(type);
            }
        }
        return writes.get(table.owner().name + "." + table.name());
    }

    private void scan(ClassInfo type) {
        for (MethodInfo method : type.methods.values()) {
            List<Op> ops = method.hasCode() ? method.code().ops : List.of();
            for (int i = 0; i < ops.size(); i++) {
                Op op = ops.get(i);
                if (op.opcode == Opcode.GETSTATIC && op.descriptor.startsWith("[") && isStoredTo(ops, i)) {
                    ClassInfo.Field field = classes.field(op.owner, op.name);
                    if (field != null && !initialises(method, field.owner())) {
                        writes.putIfAbsent(field.owner().name + "." + field.name(), new Place(method, op.line, null));
                    }
                }
            }
        }
    }

    /** Returns whether a class's initialiser reaches a method. */
    private boolean initialises(MethodInfo method, ClassInfo type) {
        MethodInfo initializer = type.methods.get("<clinit>()V");
        if (initializer == null) {
            return false;
        }
        Set<MethodInfo> seen = new HashSet<>(Set.of(initializer));
        for (var work = new ArrayDeque<>(seen); !work.isEmpty() && !seen.contains(method); ) {
            for (Op instruction : work.remove().code().ops) {
                Op op = instruction.body == null ? instruction : instruction.body;
                MethodInfo callee = op.opcode.kind() == Opcode.Kind.INVOKE && !Classes.isLibrary(op.owner)
                        ? classes.method(op.owner, op.name, op.descriptor)
                        : null;
                if (callee != null && callee.hasCode() && seen.add(callee)) {
                    work.add(callee);
                }
            }
        }
        return seen.contains(method);
    }

    /** Follows the array that an instruction loads, along one path, to the instruction that takes it off the stack. */
    private static boolean isStoredTo(List<Op> ops, int load) {
        int above = 0;
        for (int i = load + 1; ; i++) {
            Op op = ops.get(i);
            int taken = taken(op);
            if (op.opcode == Opcode.GOTO && op.targets[0] > i) {
                i = op.targets[0] - 1;
            } else if (op.opcode == Opcode.AALOAD && above == 1) {
                above = 0; // A row is part of its table.
            } else if (taken < 0) {
                // A compound assignment copies the array and the index, to load before it stores.
                return op.opcode == Opcode.DUP2
                        ? above == 1 && ops.get(i + 1).opcode.kind() == Opcode.Kind.ARRAY_LOAD
                        : op.opcode.kind() == Opcode.Kind.ARRAY_STORE && above == 2;
            } else if (taken > above) {
                int argument = taken - 1 - above;
                return Classes.isJdk(op.owner)
                        && (op.member().equals("System.arraycopy")
                                ? argument == 2
                                : argument == 0 && WRITE_FIRST_ARGUMENT.contains(op.member()));
            } else {
                boolean gives = op.opcode.kind() != Opcode.Kind.BRANCH
                        && op.opcode.kind() != Opcode.Kind.INCREMENT
                        && !op.descriptor.endsWith(")V");
                above += (gives ? 1 : 0) - taken;
            }
        }
    }

    /** Returns how many values a part of an expression takes off the stack, or -1 for any other instruction. */
    private static int taken(Op op) {
        String name = op.opcode.name();
        return switch (op.opcode.kind()) {
            case LOAD, CONSTANT, INCREMENT, NEW_OBJECT -> 0;
            case CONVERT, TYPE_CHECK -> 1;
            case ARRAY_LOAD -> 2;
            case OPERATOR -> op.opcode == Opcode.ARRAYLENGTH || name.endsWith("NEG") ? 1 : 2;
            case FIELD_ACCESS -> op.opcode == Opcode.GETSTATIC ? 0 : op.opcode == Opcode.GETFIELD ? 1 : -1;
            case STACK -> op.opcode == Opcode.DUP ? 0 : -1;
            case BRANCH -> name.startsWith("IF_") ? 2 : name.startsWith("IF") ? 1 : -1;
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> op.operand;
            case INVOKE, INVOKE_DYNAMIC ->
                MethodInfo.parameters(op.descriptor).size()
                        + (op.opcode == Opcode.INVOKESTATIC || op.opcode == Opcode.INVOKEDYNAMIC ? 0 : 1);
            default -> -1;
        };
    }
}
