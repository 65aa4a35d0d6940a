package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.statics.TableFlow.Fate;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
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
 * Finds the tables that are not constant: the host stores to them after their class is initialised, and the kernel's
 * copy would miss that. It searches the nests of the table's class and of the methods that lead to its use.
 */
public final class TableWrites {
    /**
     * A store to a table.
     *
     * @param plain whether it names the static array, in a method that the initialiser does not reach
     */
    public record Write(Place place, boolean plain) {}

    /** An instruction that reads a field, or calls a method or makes a lambda of it. */
    private record Use(MethodInfo method, int index) {
        Instruction instruction() {
            return method.code().at(index);
        }
    }

    private final Classes classes;
    private final TableFlow flow;
    private final Set<ClassDesc> searched = new HashSet<>();
    private final Map<String, List<Use>> usesByName = new HashMap<>();
    private final Map<FieldInfo, List<Write>> writes = new HashMap<>();
    private final Map<ClassInfo, Set<MethodInfo>> initialisation = new HashMap<>();

    public TableWrites(Classes classes) {
        this.classes = classes;
        flow = new TableFlow(classes);
    }

    /** Returns a store to the tables in a static field or in an enum's instance field, which is read at a place. */
    public @Nullable Write find(FieldInfo field, Place use) {
        searchNestOf(field.owner);
        for (Place call = use; call != null; call = call.caller()) {
            searchNestOf(call.method().owner);
        }
        List<Write> all = writes.get(field);
        if (all == null) {
            all = writesTo(field);
            writes.put(field, all);
        }
        for (Write write : all) {
            ClassInfo writer = write.place().method().owner;
            boolean near = writer.equals(field.owner)
                    || writer.equals(use.method().owner)
                    || field.owner.nestMembers.contains(writer.type);
            if (write.plain() && near) {
                return write;
            }
        }
        return all.isEmpty() ? null : new Write(all.getFirst().place(), false);
    }

    private void searchNestOf(ClassInfo member) {
        if (Library.contains(member.type) || searched.contains(member.type)) {
            return;
        }
        ClassInfo host = classes.find(member.nestHost);
        List<ClassDesc> nest = new ArrayList<>(List.of(member.type, member.nestHost));
        nest.addAll(host == null ? List.of() : host.nestMembers);
        for (ClassDesc type : nest) {
            ClassInfo info = searched.add(type) ? classes.find(type) : null;
            for (MethodInfo method : info == null ? List.<MethodInfo>of() : info.methods()) {
                index(method);
            }
        }
        writes.clear();
    }

    private void index(MethodInfo method) {
        for (int i = 0; method.hasCode() && i < method.code().size(); i++) {
            Instruction instruction = method.code().at(i);
            MethodRef called = Operands.reachedMethod(instruction);
            String name = called == null ? null : called.name();
            if (instruction.opcode() == Opcode.GETSTATIC || instruction.opcode() == Opcode.GETFIELD) {
                name = ((FieldInstruction) instruction).name().stringValue();
            }
            if (name != null) {
                List<Use> uses = usesByName.getOrDefault(name, new ArrayList<>());
                uses.add(new Use(method, i));
                usesByName.put(name, uses);
            }
        }
    }

    private List<Write> writesTo(FieldInfo field) {
        var work = new ArrayDeque<Use>();
        for (Use use : usesByName.getOrDefault(field.name, List.of())) {
            if (use.instruction() instanceof FieldInstruction load && field.equals(classes.field(FieldRef.of(load)))) {
                work.add(use);
            }
        }
        List<Write> found = new ArrayList<>();
        Set<MethodInfo> getters = new HashSet<>();
        while (!work.isEmpty()) {
            Use use = work.remove();
            MethodInfo method = use.method();
            Fate fate = flow.after(method, use.index());
            if (fate == Fate.RETURNED && getters.add(method)) {
                work.addAll(callsOf(method));
            } else if (fate.compareTo(Fate.RETURNED) > 0 && mayRunLater(method, field.owner)) {
                boolean plain = fate == Fate.WRITTEN
                        && use.instruction().opcode() == Opcode.GETSTATIC
                        && field.type.isArray()
                        && !initialisationOf(field.owner).contains(method);
                found.add(new Write(new Place(method, method.code().line(use.index()), null), plain));
            }
        }
        return found;
    }

    private List<Use> callsOf(MethodInfo method) {
        List<Use> calls = new ArrayList<>();
        for (Use use : usesByName.getOrDefault(method.name, List.of())) {
            if (method.equals(callee(use.instruction()))) {
                calls.add(use);
            }
        }
        return calls;
    }

    /** Returns whether anything but a class's initialiser leads to a method, or could. */
    private boolean mayRunLater(MethodInfo first, ClassInfo type) {
        Set<MethodInfo> seen = new HashSet<>(Set.of(first));
        for (var work = new ArrayDeque<>(seen); !work.isEmpty(); ) {
            MethodInfo method = work.remove();
            if (!initialisationOf(type).contains(method) || method.is(ClassFile.ACC_PUBLIC)) {
                return true;
            }
            for (Use call : callsOf(method)) {
                boolean keptLambda = call.instruction().opcode() == Opcode.INVOKEDYNAMIC
                        && call.method().code().at(call.index() + 1) instanceof FieldInstruction store
                        && (store.opcode() == Opcode.PUTSTATIC || store.opcode() == Opcode.PUTFIELD);
                if (keptLambda) {
                    return true;
                }
                if (seen.add(call.method())) {
                    work.add(call.method());
                }
            }
        }
        return false;
    }

    /** Returns the methods that a class's initialiser reaches. */
    private Set<MethodInfo> initialisationOf(ClassInfo type) {
        Set<MethodInfo> reached = initialisation.get(type);
        if (reached == null) {
            MethodInfo initializer = type.initializer();
            reached = new HashSet<>(initializer == null ? Set.of() : Set.of(initializer));
            for (var work = new ArrayDeque<>(reached); !work.isEmpty(); ) {
                for (Instruction instruction : work.remove().code().instructions) {
                    MethodInfo callee = callee(instruction);
                    if (callee != null && callee.hasCode() && reached.add(callee)) {
                        work.add(callee);
                    }
                }
            }
            initialisation.put(type, reached);
        }
        return reached;
    }

    private @Nullable MethodInfo callee(Instruction instruction) {
        MethodRef called = Operands.reachedMethod(instruction);
        return called == null || Library.contains(called.owner()) ? null : classes.method(called);
    }
}
