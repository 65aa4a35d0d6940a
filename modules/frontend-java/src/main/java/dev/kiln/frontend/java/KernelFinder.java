package dev.kiln.frontend.java;

import static java.lang.constant.ConstantDescs.*;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.entry.FixedLiterals;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.tool.Suggestions;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Picks the methods to compile: the one that the user named, or else every kernel. */
final class KernelFinder {
    private static final MethodTypeDesc MAIN = MethodTypeDesc.of(CD_void, CD_String.arrayType());

    private final KernelModule module;
    private final Classes classes;
    private final List<String> ownClasses;

    KernelFinder(KernelModule module, Classes classes, List<String> ownClasses) {
        this.module = module;
        this.classes = classes;
        this.ownClasses = ownClasses;
    }

    List<MethodInfo> find() {
        List<MethodInfo> kernels =
                module.kernel().isPresent() ? List.of(named(module.kernel().get())) : all();
        if (!module.option(ModuleKeys.CONSTANT).isEmpty()) {
            FixedLiterals.requireUsed(module.option(ModuleKeys.CONSTANT), kernels);
        }
        return kernels;
    }

    /** Finds {@code [CLASS#]METHOD[DESCRIPTOR]}. */
    private MethodInfo named(String wanted) {
        int hash = wanted.indexOf('#');
        String method = wanted.substring(hash + 1);
        List<MethodInfo> methods = methodsOf(hash < 0 ? ownClasses : classesNamed(wanted.substring(0, hash)));
        List<MethodInfo> matches = new ArrayList<>();
        for (MethodInfo candidate : methods) {
            if (method.equals(candidate.name) || method.equals(candidate.signature())) {
                matches.add(candidate);
            }
        }
        if (matches.size() > 1 && !kernelsAmong(matches).isEmpty()) {
            matches = kernelsAmong(matches);
        }
        if (matches.size() == 1) {
            return matches.getFirst();
        }
        if (matches.isEmpty()) {
            Set<String> names = names(methods);
            throw new CompileException(module.name() + " has no kernel named '" + wanted + "'."
                    + Suggestions.didYouMean(method, names) + " Its static void methods are: " + list(names));
        }
        List<String> choices = new ArrayList<>();
        for (MethodInfo match : matches) {
            choices.add(Names.display(match.owner.type) + "#" + match.signature());
        }
        throw new CompileException("several methods are named '" + wanted + "'. Name one of: " + list(choices));
    }

    private List<String> classesNamed(String name) {
        List<String> matches = new ArrayList<>();
        for (String own : ownClasses) {
            if (("." + Names.display(own)).replace('$', '.').endsWith("." + name.replace('$', '.'))) {
                matches.add(own);
            }
        }
        String exact = name.replace('.', '/');
        if (matches.contains(exact) || (matches.isEmpty() && classes.find(exact) != null)) {
            return List.of(exact);
        }
        if (matches.isEmpty()) {
            throw new CompileException(
                    ownClasses.isEmpty()
                            ? "the loader of " + name + " does not give its class file. For a class that was made in"
                                    + " memory, pass its bytes: KernelModule.of(\"class\", name, bytes)"
                            : module.name() + " has no class named '" + name + "'. Its classes are: "
                                    + Names.display(list(ownClasses)));
        }
        return matches;
    }

    private List<MethodInfo> all() {
        List<MethodInfo> methods = methodsOf(ownClasses);
        List<MethodInfo> kernels = kernelsAmong(methods);
        if (kernels.isEmpty()) {
            // A lone candidate, with its helpers, is the kernel, though it never asks which thread it is.
            for (MethodInfo method : methods) {
                if (mayBeKernel(method) && !method.is(ClassFile.ACC_SYNTHETIC)) {
                    kernels.add(method);
                }
            }
            kernels = withoutHelpers(kernels, new CallGraph(kernels));
            if (kernels.size() != 1) {
                throw new CompileException(module.name() + " has no kernel: no static void method uses Gpu's indices,"
                        + " barriers or atomics. Write one, or name the method to compile. Its static void methods are: "
                        + list(names(methods)));
            }
        }
        return kernels;
    }

    /** Returns the candidates that reach a device operation, less those that another of them reaches. */
    private List<MethodInfo> kernelsAmong(List<MethodInfo> methods) {
        List<MethodInfo> candidates = new ArrayList<>(methods);
        candidates.removeIf(method -> !mayBeKernel(method));
        var graph = new CallGraph(candidates);
        candidates.retainAll(reach(graph.onDevice, graph.callers));
        if (!candidates.stream().allMatch(method -> method.is(ClassFile.ACC_SYNTHETIC))) {
            candidates.removeIf(method -> method.is(ClassFile.ACC_SYNTHETIC));
        }
        return withoutHelpers(candidates, graph);
    }

    private static List<MethodInfo> withoutHelpers(List<MethodInfo> candidates, CallGraph graph) {
        List<MethodInfo> called = new ArrayList<>();
        for (MethodInfo candidate : candidates) {
            called.addAll(graph.callees.getOrDefault(candidate, List.of()));
        }
        Set<MethodInfo> helpers = reach(called, graph.callees);
        List<MethodInfo> kernels = new ArrayList<>(candidates);
        kernels.removeAll(helpers);
        // Recursive kernels are their own helpers. They are kept, so that the user hears what is wrong with them.
        Set<MethodInfo> covered = reach(kernels, graph.callees);
        candidates.removeIf(method -> helpers.contains(method) && covered.contains(method));
        return candidates;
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

    /** Returns whether a method works only on a device, so that its caller must be part of a kernel. */
    private static boolean needsDevice(MethodInfo method) {
        return method.owner.type.equals(Library.GPU) || method.owner.type.equals(Library.GPU_ATOMICS);
    }

    private static boolean mayBeKernel(MethodInfo method) {
        boolean launcher = method.name.equals("main")
                && (method.type().equals(MAIN) || method.type().equals(MTD_void));
        return method.isStatic()
                && method.hasCode()
                && method.ref().isVoid()
                && !launcher
                && !method.name.equals(CLASS_INIT_NAME)
                && !method.isInLibrary();
    }

    private List<MethodInfo> methodsOf(List<String> classNames) {
        List<MethodInfo> methods = new ArrayList<>();
        for (String name : classNames) {
            ClassInfo type = classes.find(name);
            if (type != null) {
                methods.addAll(type.methods());
            }
        }
        return methods;
    }

    private static Set<String> names(List<MethodInfo> methods) {
        Set<String> names = new TreeSet<>();
        for (MethodInfo method : methods) {
            if (mayBeKernel(method)) {
                names.add(method.name);
            }
        }
        return names;
    }

    private static String list(Collection<String> names) {
        return names.isEmpty()
                ? "none"
                : String.join(", ", names.stream().limit(50).toList());
    }

    /** Who calls whom, from some methods on, and which of them use the device themselves. */
    private final class CallGraph {
        final Map<MethodInfo, List<MethodInfo>> callees = new HashMap<>();
        final Map<MethodInfo, List<MethodInfo>> callers = new HashMap<>();
        final Set<MethodInfo> onDevice = new HashSet<>();

        CallGraph(List<MethodInfo> roots) {
            for (var work = new ArrayDeque<>(roots); !work.isEmpty(); ) {
                MethodInfo method = work.remove();
                if (method.hasCode() && !callees.containsKey(method)) {
                    List<MethodInfo> called = scan(method);
                    callees.put(method, called);
                    work.addAll(called);
                }
            }
        }

        private List<MethodInfo> scan(MethodInfo method) {
            List<MethodInfo> called = new ArrayList<>();
            for (Instruction instruction : method.code().instructions) {
                if (instruction instanceof InvokeInstruction call
                        && !Library.isJdk(call.owner().asSymbol())) {
                    MethodInfo callee = classes.method(MethodRef.of(call));
                    if (callee != null && needsDevice(callee)) {
                        onDevice.add(method);
                    } else if (callee != null && !Library.contains(call.owner().asSymbol())) {
                        called.add(callee);
                        callers.computeIfAbsent(callee, _ -> new ArrayList<>()).add(method);
                    }
                }
            }
            return called;
        }
    }
}
