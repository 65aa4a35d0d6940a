package dev.kiln.frontend.cpp.nvcc;

import dev.kiln.frontend.cpp.source.CppNames;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.llvm.source.ClangFiles;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.tool.ScratchFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The kernels of nvcc's PTX, which gives only symbols and sizes. Names and types come from the mangled symbols. Where a
 * symbol does not say enough, a <i>probe</i> does: an empty kernel whose template arguments are the kernel in question
 * and its type.
 *
 * @param probed the kernels that probes named, with the parameters of their types
 */
record KernelTable(List<KernelSignature> entries, Map<String, Declaration> declarations, List<Probe> probed) {
    private static final String PROBE = "__kiln_probe";

    record Probe(String name, List<String> parameters) {}

    /** Returns code with a probe for each of these kernels. */
    static String probes(List<String> kernels) {
        var code = new StringBuilder(
                "template <class F, F> __global__ void " + PROBE + "() {} void *" + PROBE + "s[] = {");
        for (String kernel : kernels) {
            code.append("(void *)" + PROBE + "<decltype(&" + kernel + "), &" + kernel + " >, ");
        }
        return Request.afterText(code + "};");
    }

    static KernelTable of(List<KernelSignature> all, ScratchFolder folder, CompileOptions options) {
        List<String> demangled =
                ClangFiles.demangle(all.stream().map(KernelSignature::symbol).toList(), folder, options);
        var table = new KernelTable(new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        for (int i = 0; i < all.size(); i++) {
            Declaration declaration = Declaration.parse(demangled.get(i));
            List<String> arguments = declaration.templateArguments();
            if (!declaration.name().startsWith(PROBE + "<")) {
                table.entries.add(all.get(i));
                table.declarations.put(all.get(i).symbol(), declaration);
            } else if (arguments.size() == 2) {
                table.probed.add(new Probe(
                        Declaration.parse(arguments.get(1).substring("&".length()))
                                .name(),
                        Declaration.parse(arguments.get(0)).parameters()));
            }
        }
        return table;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Returns the {@code extern "C"} kernels that have parameters. */
    List<String> unmangledSymbols() {
        return entries.stream()
                .filter(kernel -> !kernel.symbol().startsWith("_Z")
                        && !kernel.parameters().isEmpty())
                .map(KernelSignature::symbol)
                .toList();
    }

    KernelTable withTypesFrom(KernelTable probes) {
        Map<String, Declaration> typed = new HashMap<>(declarations);
        for (Probe probe : probes.probed) {
            typed.replace(probe.name(), new Declaration(probe.name(), probe.parameters()));
        }
        return new KernelTable(entries, typed, probed);
    }

    /** The instance that the user named also answers to the user's spelling. */
    List<KernelSignature> signatures(Optional<String> wanted) {
        List<KernelSignature> signatures = new ArrayList<>();
        for (KernelSignature entry : entries) {
            Declaration declaration = Objects.requireNonNull(declarations.get(entry.symbol()));
            List<Parameter> parameters = new ArrayList<>(entry.parameters());
            for (int i = 0; parameters.size() == declaration.parameters().size() && i < parameters.size(); i++) {
                parameters.set(
                        i, typed(parameters.get(i), declaration.parameters().get(i)));
            }
            KernelSignature kernel =
                    KernelSignature.of(entry.symbol(), parameters).withName(CppNames.kernel(declaration.name()));
            boolean requested = probed.stream().anyMatch(probe -> probe.name().equals(declaration.name()));
            String spelling = wanted.orElse(kernel.name());
            signatures.add(requested && !kernel.answersTo(spelling) ? kernel.withName(spelling) : kernel);
        }
        return signatures;
    }

    /** A struct, and a type that depends on a template's argument, stay as PTX has them. */
    private static Parameter typed(Parameter sized, String type) {
        Parameter typed = sized;
        if (type.endsWith("*") || type.endsWith("&")) {
            String pointee =
                    type.substring(0, type.length() - 1).replace(" const", "").replace(" volatile", "");
            typed = CppNames.element(pointee).map(Parameter::pointer).orElse(Parameter.pointer());
        } else if (type.contains("(*)") && !type.endsWith(">")) {
            typed = Parameter.pointer();
        } else if (CppNames.scalar(type).isPresent()) {
            typed = Parameter.scalar(CppNames.scalar(type).get());
        }
        return typed.size() == sized.size() ? typed : sized;
    }
}
