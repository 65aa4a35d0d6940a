package dev.kiln.frontend.java;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Who may call whom, from some methods on, and which of them use the device themselves. A method counts as calling the
 * lambdas that it makes, and a virtual call as reaching whatever in the module could answer it.
 */
final class CallGraph {
    /** A method that calls into these runs on the host, where its lambdas are kernels or tasks and not its helpers. */
    private static final List<String> HOST_ONLY = List.of(
            "dev/kiln/Kiln",
            "dev/kiln/runtime/",
            "java/io/",
            "java/lang/Thread",
            "java/util/concurrent/",
            "java/util/stream/");

    private final Classes classes;
    private final List<ClassInfo> own;
    private final Map<MethodInfo, List<MethodInfo>> callees = new HashMap<>();
    private final Map<MethodInfo, List<MethodInfo>> callers = new HashMap<>();
    private final Set<MethodInfo> onDevice = new HashSet<>();
    private final Map<MethodRef, List<MethodRef>> answers = new HashMap<>();

    CallGraph(Classes classes, List<ClassInfo> own, List<MethodInfo> roots) {
        this.classes = classes;
        this.own = own;
        for (var work = new ArrayDeque<>(roots); !work.isEmpty(); ) {
            MethodInfo method = work.remove();
            if (method.hasCode() && !callees.containsKey(method)) {
                List<MethodInfo> called = scan(method);
                callees.put(method, called);
                work.addAll(called);
            }
        }
    }

    /** Returns the methods that reach a device operation. */
    Set<MethodInfo> usingDevice() {
        return reach(onDevice, callers);
    }

    /** Returns the methods that some call, directly or not. */
    Set<MethodInfo> helpersOf(Collection<MethodInfo> methods) {
        List<MethodInfo> called = new ArrayList<>();
        for (MethodInfo method : methods) {
            called.addAll(callees.getOrDefault(method, List.of()));
        }
        return reach(called, callees);
    }

    private static Set<MethodInfo> reach(Collection<MethodInfo> start, Map<MethodInfo, List<MethodInfo>> edges) {
        Set<MethodInfo> reached = new HashSet<>();
        for (var work = new ArrayDeque<>(start); !work.isEmpty(); ) {
            MethodInfo method = work.remove();
            if (reached.add(method)) {
                work.addAll(edges.getOrDefault(method, List.of()));
            }
        }
        return reached;
    }

    private List<MethodInfo> scan(MethodInfo method) {
        List<MethodInfo> called = new ArrayList<>();
        for (MethodRef target : targets(method)) {
            MethodInfo callee = Library.isJdk(target.owner()) ? null : classes.method(target);
            if (callee != null && needsDevice(callee)) {
                onDevice.add(method);
            } else if (callee != null && !Library.contains(target.owner())) {
                called.add(callee);
                callers.computeIfAbsent(callee, _ -> new ArrayList<>()).add(method);
            }
        }
        return called;
    }

    private List<MethodRef> targets(MethodInfo method) {
        List<MethodRef> targets = new ArrayList<>();
        List<MethodRef> virtual = new ArrayList<>();
        boolean onHost = false;
        for (Instruction instruction : method.code().instructions) {
            if (instruction instanceof InvokeInstruction call) {
                targets.add(MethodRef.of(call));
                if (call.opcode() == Opcode.INVOKEINTERFACE || call.opcode() == Opcode.INVOKEVIRTUAL) {
                    virtual.add(targets.getLast());
                }
                for (String prefix : HOST_ONLY) {
                    onHost |= call.owner().asInternalName().startsWith(prefix);
                }
            }
        }
        if (!onHost) {
            for (Lambda lambda : lambdasOf(method)) {
                targets.add(lambda.implementation());
            }
            for (MethodRef call : virtual) {
                targets.addAll(answersTo(call));
            }
        }
        return targets;
    }

    /** Returns the module's overriding methods, and the lambdas that its static fields may hold. */
    private List<MethodRef> answersTo(MethodRef call) {
        List<MethodRef> found = answers.get(call);
        if (found == null) {
            found = new ArrayList<>();
            for (ClassInfo type : own) {
                if (type.method(call.name(), call.type()) != null && classes.inherits(type.type, call.owner())) {
                    found.add(new MethodRef(type.type, call.name(), call.type()));
                }
                MethodInfo initializer = type.initializer();
                for (Lambda lambda : initializer == null ? List.<Lambda>of() : lambdasOf(initializer)) {
                    if (lambda.name().equals(call.name()) && classes.inherits(lambda.type(), call.owner())) {
                        found.add(lambda.implementation());
                    }
                }
            }
            answers.put(call, found);
        }
        return found;
    }

    /** Returns the lambdas that a method makes, less those that name kernels. */
    private static List<Lambda> lambdasOf(MethodInfo method) {
        List<Lambda> lambdas = new ArrayList<>();
        for (Instruction instruction : method.code().instructions) {
            Lambda lambda = instruction instanceof InvokeDynamicInstruction call ? Lambda.of(call) : null;
            if (lambda != null && !Names.internal(lambda.type()).startsWith("dev/kiln/gpu/KernelRef")) {
                lambdas.add(lambda);
            }
        }
        return lambdas;
    }

    /** Returns whether a method works only on a device, so that its caller must be part of a kernel. */
    private static boolean needsDevice(MethodInfo method) {
        return method.owner.type.equals(Library.GPU) || method.owner.type.equals(Library.GPU_ATOMICS);
    }
}
