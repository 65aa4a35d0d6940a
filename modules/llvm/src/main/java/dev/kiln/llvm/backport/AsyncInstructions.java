package dev.kiln.llvm.backport;

import dev.kiln.llvm.backport.InlineAssembly.Writer;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The PTX of NVVM's newer intrinsics for moving data: bulk and tensor copies (TMA), the barriers and fences that order
 * them, and prefetches. Each is spelled as LLVM 22 spells it. Names here lack their {@code llvm.nvvm.}.
 */
final class AsyncInstructions {
    private static final String SIGNALS_BARRIER = ".mbarrier::complete_tx::bytes";
    private static final String MODE = "(tile|tile\\.gather4|im2col|im2col\\.w|im2col\\.w\\.128)\\.([1-5]d)";
    private static final String POINTER_TYPE = "(?:\\.p\\d+)?";
    private static final Map<Integer, String> STATE_SPACES =
            Map.of(1, ".global", 3, ".shared", 4, ".const", 5, ".local", 101, ".param");
    private static final Map<String, String> FENCES = Map.of(
            "mbarrier_init.release.cluster", "mbarrier_init.release.cluster",
            "proxy.alias", "proxy.alias",
            "proxy.async", "proxy.async",
            "proxy.async.global", "proxy.async.global",
            "proxy.async.shared_cta", "proxy.async.shared::cta",
            "proxy.async.shared_cluster", "proxy.async.shared::cluster");

    private record Rule(Pattern name, BiFunction<Matcher, InlineAssembly, @Nullable String> instruction) {}

    /** A class of its own, so that a module with none of these intrinsics compiles no patterns. */
    private static final class Table {
        static final List<Rule> RULES = List.of(
                rule(
                        "mbarrier\\.([a-z.]+?)(?:\\.tl)?(\\.relaxed)?\\.scope\\.(cta|cluster)\\.space\\.(cta|cluster)",
                        AsyncInstructions::barrier),
                rule("cp\\.async\\.bulk\\.tensor\\.g2s\\.(cta\\.)?" + MODE, AsyncInstructions::tensorLoad),
                rule(
                        "cp\\.async\\.bulk\\.tensor\\.prefetch\\.(tile\\.gather4|im2col\\.w|im2col\\.w\\.128)\\.([2-5]d)",
                        AsyncInstructions::tensorPrefetch),
                rule("cp\\.async\\.bulk\\.tensor\\.s2g\\.tile\\.scatter4\\.2d", (_, call) -> scatter(call)),
                rule("cp\\.async\\.bulk\\.global\\.to\\.shared\\.(cta|cluster)", AsyncInstructions::bulkLoad),
                rule("cp\\.async\\.bulk\\.shared\\.cta\\.to\\.cluster", (_, call) -> copyInCluster(call)),
                rule("cp\\.async\\.bulk\\.shared\\.cta\\.to\\.global\\.bytemask", (_, call) -> maskedStore(call)),
                rule(
                        "fence\\.(.+)\\.sync_restrict\\.space\\.(cta|cluster)\\.scope\\.cluster",
                        (name, _) -> "fence." + name.group(1).replace("async_", "async::") + ".sync_restrict::shared::"
                                + name.group(2) + ".cluster"),
                rule(
                        "fence\\.(.+)",
                        (name, _) -> FENCES.containsKey(name.group(1)) ? "fence." + FENCES.get(name.group(1)) : null),
                rule(
                        "prefetch\\.tensormap" + POINTER_TYPE,
                        (_, call) -> "prefetch" + stateSpace(call) + ".tensormap " + call.address(0)),
                rule(
                        "prefetchu?(\\.global|\\.local)?\\.L[12](\\.evict\\.(last|normal))?",
                        (name, call) -> evictionPolicy(name) + " " + call.address(0)),
                rule(
                        "(applypriority|discard)(\\.global)?\\.L2(\\.evict\\.normal)?",
                        (name, call) -> evictionPolicy(name) + " " + call.address(0) + ", " + call.immediate(1)),
                rule(
                        "st\\.bulk(\\.shared\\.cta)?",
                        (name, call) -> name.group().replace(".cta", "::cta") + " " + call.address(0) + ", "
                                + call.register(1) + ", " + call.immediate(2)),
                rule(
                        "mapa\\.shared\\.cluster",
                        (_, call) -> "mapa.shared::cluster.u64 " + call.result() + ", " + call.register(0) + ", "
                                + call.register(1)),
                rule("tensormap\\.replace\\.([a-z.]+?)" + POINTER_TYPE, AsyncInstructions::replaceField),
                rule(
                        "((?:stmatrix|ldmatrix(?!.*m8n8))\\.sync\\.aligned\\.m\\d+n\\d+\\.x[124](?:\\.trans)?)"
                                + "(\\.b\\d+|\\.b8x16\\.b\\dx16_p\\d+)" + POINTER_TYPE,
                        AsyncInstructions::matrix));
    }

    private static final List<String> FAMILIES = List.of(
            "mbarrier.",
            "cp.async.bulk.",
            "fence.",
            "prefetch",
            "applypriority.",
            "discard.",
            "st.bulk",
            "mapa.",
            "tensormap.",
            "stmatrix.",
            "ldmatrix.");

    private AsyncInstructions() {}

    static @Nullable Writer writerOf(String intrinsic) {
        if (FAMILIES.stream().anyMatch(intrinsic::startsWith)) {
            for (Rule rule : Table.RULES) {
                Matcher name = rule.name().matcher(intrinsic);
                if (name.matches()) {
                    return call -> rule.instruction().apply(name, call);
                }
            }
        }
        return null;
    }

    private static Rule rule(String name, BiFunction<Matcher, InlineAssembly, @Nullable String> instruction) {
        return new Rule(Pattern.compile(name), instruction);
    }

    /** The default order and scope are left out, since PTX before 8.0 cannot name them. */
    private static String barrier(Matcher name, InlineAssembly call) {
        String operation =
                name.group(1).replace(".drop", "_drop").replace(".tx", "_tx").replace(".wait", "_wait");
        boolean waits = operation.contains("_wait");
        boolean hasResult = waits || operation.startsWith("arrive");
        String scope = name.group(3);
        String order = name.group(2) != null || !hasResult
                ? ".relaxed." + scope
                : scope.equals("cta") ? "" : (waits ? ".acquire." : ".release.") + scope;
        return "mbarrier." + operation + order + (name.group(4).equals("cta") ? ".shared" : ".shared::cluster")
                + ".b64 " + (hasResult ? call.result() + ", " : "") + call.address(0) + ", " + call.register(1)
                + (call.count() > 2 ? ", " + call.register(2) : "");
    }

    /** The arguments are the destination, the barrier, the tensor map, a place in the tensor, and the options. */
    private static @Nullable String tensorLoad(Matcher name, InlineAssembly call) {
        boolean cluster = name.group(1) == null;
        if (cluster && call.bits(call.count() - 1) == 1) {
            return null; // LLVM 20's own form, which has no CTA group.
        }
        int options = call.count() - (cluster ? 5 : 2);
        long group = cluster ? call.immediate(options + 4) : 0;
        Options chosen = cluster ? Options.multicastAndHint(call, options) : Options.hint(call, options);
        return "cp.async.bulk.tensor." + name.group(3) + (cluster ? ".shared::cluster" : ".shared::cta") + ".global"
                + mode(name.group(2)) + SIGNALS_BARRIER + chosen.suffixes() + (group == 0 ? "" : ".cta_group::" + group)
                + " " + call.address(0) + ", " + tensor(call, 2, options) + ", " + call.address(1)
                + offsets(call, 2, options) + chosen.operands();
    }

    private static String tensorPrefetch(Matcher name, InlineAssembly call) {
        int options = call.count() - 2;
        Options chosen = Options.hint(call, options);
        return "cp.async.bulk.prefetch.tensor." + name.group(2) + ".L2.global" + mode(name.group(1)) + chosen.suffixes()
                + " " + tensor(call, 0, options) + offsets(call, 0, options) + chosen.operands();
    }

    private static String scatter(InlineAssembly call) {
        int options = call.count() - 2;
        Options chosen = Options.hint(call, options);
        return "cp.async.bulk.tensor.2d.global.shared::cta.tile::scatter4.bulk_group" + chosen.suffixes() + " "
                + tensor(call, 1, options) + ", " + call.address(0) + chosen.operands();
    }

    private static String bulkLoad(Matcher name, InlineAssembly call) {
        Options chosen = name.group(1).equals("cta") ? Options.hint(call, 4) : Options.multicastAndHint(call, 4);
        return "cp.async.bulk.shared::" + name.group(1) + ".global" + SIGNALS_BARRIER + chosen.suffixes() + " "
                + bulkOperands(call) + chosen.operands();
    }

    private static String copyInCluster(InlineAssembly call) {
        return "cp.async.bulk.shared::cluster.shared::cta" + SIGNALS_BARRIER + " " + bulkOperands(call);
    }

    private static String bulkOperands(InlineAssembly call) {
        return call.address(0) + ", " + call.address(2) + ", " + call.register(3) + ", " + call.address(1);
    }

    private static String maskedStore(InlineAssembly call) {
        Options chosen = Options.hint(call, 3);
        return "cp.async.bulk.global.shared::cta.bulk_group" + chosen.suffixes() + ".cp_mask " + call.address(0) + ", "
                + call.address(1) + ", " + call.register(2) + chosen.operands() + ", " + call.register(5);
    }

    /** A field of an array has a constant index first. A field that is an enum takes only a constant. */
    private static String replaceField(Matcher name, InlineAssembly call) {
        String field = name.group(1).replace('.', '_');
        int last = call.count() - 1;
        boolean isEnum = last == 1 && !field.equals("rank") && !field.equals("global_address");
        return "tensormap.replace.tile." + field + stateSpace(call).replace(".shared", ".shared::cta") + ".b1024.b"
                + call.bits(last) + " " + call.address(0) + (last == 2 ? ", " + call.immediate(1) : "") + ", "
                + (isEnum ? String.valueOf(call.immediate(last)) : call.register(last));
    }

    private static String matrix(Matcher name, InlineAssembly call) {
        String opcode = name.group(1) + stateSpace(call) + name.group(2) + " ";
        return opcode.startsWith("st")
                ? opcode + call.address(0) + ", " + call.vector(1, call.count())
                : opcode + call.resultVector() + ", " + call.address(0);
    }

    /** A tensor map is followed by coordinates of 32 bits, and then by any offsets of 16 bits for im2col. */
    private static String tensor(InlineAssembly call, int map, int end) {
        return "[" + call.register(map) + ", " + call.vector(map + 1, firstOffset(call, map, end)) + "]";
    }

    private static String offsets(InlineAssembly call, int map, int end) {
        int first = firstOffset(call, map, end);
        return first < end ? ", " + call.vector(first, end) : "";
    }

    private static int firstOffset(InlineAssembly call, int map, int end) {
        int index = map + 1;
        while (index < end && call.bits(index) == Integer.SIZE) {
            index++;
        }
        return index;
    }

    private static String mode(String mode) {
        return "." + mode.replace(".", "::");
    }

    private static String stateSpace(InlineAssembly call) {
        return STATE_SPACES.getOrDefault(call.space(0), "");
    }

    private static String evictionPolicy(Matcher name) {
        return name.group().replace(".evict.", "::evict_");
    }

    /** A copy's optional operands. An intrinsic always has them, and then flags that say which are meant. */
    private record Options(String suffixes, String operands) {
        static Options hint(InlineAssembly call, int first) {
            return new Options("", "").and(call, ".L2::cache_hint", first, first + 1);
        }

        static Options multicastAndHint(InlineAssembly call, int first) {
            return new Options("", "")
                    .and(call, ".multicast::cluster", first, first + 2)
                    .and(call, ".L2::cache_hint", first + 1, first + 3);
        }

        private Options and(InlineAssembly call, String suffix, int value, int flag) {
            return call.flag(flag) ? new Options(suffixes + suffix, operands + ", " + call.register(value)) : this;
        }
    }
}
