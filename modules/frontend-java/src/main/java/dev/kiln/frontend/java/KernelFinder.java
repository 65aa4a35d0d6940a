package dev.kiln.frontend.java;

import static java.lang.constant.ConstantDescs.*;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.entry.ArgumentShapes;
import dev.kiln.frontend.java.entry.FixedLiterals;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.tool.Suggestions;
import java.lang.classfile.ClassFile;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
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
                    + Suggestions.didYouMean(method, names) + " Its void methods are: " + list(names));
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
                if (mayBeKernel(method) && method.isStatic() && !method.is(ClassFile.ACC_SYNTHETIC)) {
                    kernels.add(method);
                }
            }
            kernels = withoutHelpers(kernels, graphFrom(kernels));
            if (kernels.size() != 1) {
                throw new CompileException(module.name() + " has no kernel: no void method uses Gpu's indices,"
                        + " barriers or atomics. Write one, or name the method to compile. Its void methods are: "
                        + list(names(methods)));
            }
        }
        return kernels;
    }

    /** Returns the best kind of candidates that reach a device operation, less those that another of them reaches. */
    private List<MethodInfo> kernelsAmong(List<MethodInfo> methods) {
        List<MethodInfo> candidates = new ArrayList<>();
        for (MethodInfo method : methods) {
            if (mayBeKernel(method)) {
                candidates.add(method);
            }
        }
        CallGraph graph = graphFrom(candidates);
        candidates.retainAll(graph.usingDevice());
        if (candidates.size() <= 1) {
            return candidates;
        }
        var types = new Types(classes);
        var ranks = new TreeMap<Rank, List<MethodInfo>>();
        for (MethodInfo method : candidates) {
            Rank rank = rank(method, types);
            ranks.putIfAbsent(rank, new ArrayList<>());
            ranks.get(rank).add(method);
        }
        List<MethodInfo> best = withoutHelpers(ranks.firstEntry().getValue(), graph);
        // A static method that only a record's kernel calls is that kernel's helper.
        List<MethodInfo> onObjects = ranks.getOrDefault(Rank.INSTANCE, new ArrayList<>());
        if (ranks.firstKey() == Rank.STATIC && !onObjects.isEmpty()) {
            onObjects.removeAll(graph.helpersOf(best));
            onObjects.removeIf(method -> !method.owner.isRecord());
            if (graph.helpersOf(onObjects).containsAll(best)) {
                return withoutHelpers(onObjects, graph);
            }
        }
        return best;
    }

    /** The kinds of candidate, the likeliest to be meant first. */
    private enum Rank {
        STATIC,
        INSTANCE,
        LAMBDA,
        /** It takes an interface or a mutable object, so it is most likely a helper. */
        OPEN
    }

    private Rank rank(MethodInfo method, Types types) {
        if (!ArgumentShapes.arePlain(classes, types, method)
                && !new ArgumentShapes(classes, types, method).areKnown()) {
            return Rank.OPEN;
        }
        if (method.is(ClassFile.ACC_SYNTHETIC) || method.name.contains("$lambda$")) {
            return Rank.LAMBDA;
        }
        return method.isStatic() ? Rank.STATIC : Rank.INSTANCE;
    }

    private static List<MethodInfo> withoutHelpers(List<MethodInfo> candidates, CallGraph graph) {
        Set<MethodInfo> helpers = graph.helpersOf(candidates);
        List<MethodInfo> kernels = new ArrayList<>(candidates);
        kernels.removeAll(helpers);
        // Recursive kernels are their own helpers. They are kept, so that the user hears what is wrong with them.
        candidates.removeAll(graph.helpersOf(kernels));
        return candidates;
    }

    private CallGraph graphFrom(List<MethodInfo> roots) {
        return new CallGraph(classes, find(ownClasses), roots);
    }

    private static boolean mayBeKernel(MethodInfo method) {
        boolean launcher = method.name.equals("main")
                && (method.type().equals(MAIN) || method.type().equals(MTD_void));
        return method.hasCode()
                && method.ref().isVoid()
                && !launcher
                && !method.name.startsWith("<")
                && !method.is(ClassFile.ACC_BRIDGE)
                && !method.isInLibrary();
    }

    private List<ClassInfo> find(List<String> classNames) {
        List<ClassInfo> found = new ArrayList<>();
        for (String name : classNames) {
            ClassInfo type = classes.find(name);
            if (type != null) {
                found.add(type);
            }
        }
        return found;
    }

    private List<MethodInfo> methodsOf(List<String> classNames) {
        List<MethodInfo> methods = new ArrayList<>();
        for (ClassInfo type : find(classNames)) {
            methods.addAll(type.methods());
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
}
