package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.GpuModule.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins the lowered modules of a file into one, leaving the host code behind, and labels the kernels for Kiln. */
final class Merger {
    private static final String KERNEL = "gpu.kernel";
    private static final String PASSTHROUGH = "passthrough = [";

    private final Signatures signatures;
    private final Map<String, Integer> definitions = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<String> declared = new HashSet<>();
    private final StringBuilder merged = new StringBuilder();

    private Merger(List<GpuModule> modules, Signatures signatures) {
        this.signatures = signatures;
        for (GpuModule module : modules) {
            for (Member member : module.members()) {
                taken.add(member.name());
                if (!member.isDeclaration() && !member.name().isEmpty()) {
                    definitions.merge(member.name(), 1, Integer::sum);
                }
            }
        }
    }

    static String merge(String lowered, String dialect, Signatures signatures, MlirSource source) {
        List<GpuModule> modules = new ArrayList<>(GpuModule.parseAll(lowered));
        if (modules.isEmpty()) {
            throw source.error((source.text().isBlank() ? "it is empty, so " : "")
                    + "it has no gpu.module. Put the kernels in one, each as a gpu.func marked kernel");
        }
        String other = dialect.equals("nvvm") ? "rocdl" : "nvvm";
        modules.removeIf(module -> module.isOnlyFor(other, dialect));
        if (modules.isEmpty()) {
            throw source.error("each gpu.module in it is written in the " + other + " dialect, which this target"
                    + " cannot compile. Use the attached target, or the operations of the gpu dialect");
        }
        Leftovers.refuse(modules, source);
        var merger = new Merger(modules, signatures);
        modules.forEach(merger::add);
        int resources = lowered.indexOf("\n{-#");
        // With a gpu.module at the top, mlir-translate crashes on an atomic exchange.
        return "module" + dataLayout(modules.getFirst()) + " {\n" + merger.merged + "}\n"
                + (resources < 0 ? "" : lowered.substring(resources));
    }

    private static String dataLayout(GpuModule module) {
        String key = "llvm.data_layout = \"";
        int at = module.header().indexOf(key);
        int end = module.header().indexOf('"', at + key.length());
        return at < 0 ? "" : " attributes {" + module.header().substring(at, end + 1) + "}";
    }

    private void add(GpuModule module) {
        Map<String, String> renamed = new HashMap<>();
        for (Member member : module.members()) {
            if (!member.isDeclaration() && definitions.getOrDefault(member.name(), 0) > 1) {
                String name = module.name() + "_" + member.name();
                for (int suffix = 1; !taken.add(name); suffix++) {
                    name = module.name() + "_" + member.name() + "_" + suffix;
                }
                renamed.put(member.name(), name);
            }
        }
        for (Member member : module.members()) {
            boolean redundant = member.isDeclaration()
                    && (definitions.getOrDefault(member.name(), 0) == 1 || !declared.add(member.name()));
            if (!redundant) {
                String text = labelled(module, member, renamed.containsKey(member.name())) + "\n" + member.body();
                merged.append(renamed.isEmpty() ? text : rename(text, renamed)).append('\n');
            }
        }
    }

    private String labelled(GpuModule module, Member member, boolean qualify) {
        String header = member.header();
        String masked = Syntax.mask(header);
        int mark = Math.max(masked.indexOf(KERNEL + ","), masked.indexOf(KERNEL + "}"));
        if (mark < 0) {
            return header;
        }
        String name = qualify ? module.name() + "::" + member.name() : member.name();
        String labels = "\"kiln.kernel\", [\"kiln.name\", \"" + name + "\"]"
                + signatures
                        .of(module, member)
                        .map(types -> ", [\"kiln.signature\", \"" + types + "\"]")
                        .orElse("");
        int list = masked.indexOf(PASSTHROUGH);
        if (list < 0) {
            return header.substring(0, mark) + PASSTHROUGH + labels + "], " + header.substring(mark);
        }
        int first = list + PASSTHROUGH.length();
        return header.substring(0, first)
                + labels
                + (header.startsWith("]", first) ? "" : ", ")
                + header.substring(first);
    }

    private static String rename(String text, Map<String, String> renamed) {
        String masked = Syntax.mask(text);
        var result = new StringBuilder();
        int done = 0;
        for (int at = masked.indexOf('@'); at >= 0; at = masked.indexOf('@', at + 1)) {
            int end = Syntax.afterSymbol(masked, at);
            String name = renamed.get(Syntax.name(text.substring(at, end)));
            if (name != null) {
                result.append(text, done, at).append("@\"").append(name).append('"');
                done = end;
            }
        }
        return result.append(text, done, text.length()).toString();
    }
}
