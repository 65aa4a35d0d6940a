package dev.kiln.nvptx;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.edit.StoredAddresses;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Works out the PTX version that a module needs beyond its chip's. */
final class PtxRequirements {
    /** An initial value can hold single bytes of an address. */
    private static final int ADDRESS_BYTES = 71;

    private static final int DYNAMIC_ALLOCA = 73;
    private static final int LARGE_PARAMETERS = 81;

    /**
     * Each version, and the words that need it; '&' joins words that must both occur. NVVM's intrinsics are named
     * after their instructions, so one table serves them and inline PTX. What only a chip with that version has is left out.
     */
    private static final String[] TABLE = {
        "60 shfl.sync vote.&.sync bar.warp.sync barrier.sync match.&.sync fns fence. ld.acquire ld.relaxed st.release st.relaxed",
        "62 activemask",
        "63 nanosleep wmma. .noftz.f16",
        "64 nvvm.mma. mma.sync.aligned.m8n8k4",
        "65 ldmatrix cvt.pack m16n8k8 m8n8k16 nvvm.mma.m8n8k32 mma.sync.aligned.m8n8k32",
        "70 tanh.approx ex2.approx&f16 mma.sync.aligned.m8n8k128 nvvm.mma.m8n8k128 nvvm.mma.xor.popc",
        "71 mma.sp mbarrier&.parity .and.popc",
        "72 .xorsign",
        "73 alloca stacksave stackrestore",
        "74 .L1:: .L2:: createpolicy applypriority discard.",
        "75 fence.proxy.alias membar.proxy",
        "76 bmsk. szext. reserved_smem_offset",
        "77 cvta.param cvta.to.param isspacep.param ptr.param.to.gen",
        "78 movmatrix shared::cta bar.cta barrier.cta ex2.approx&bf16",
        "80 async.bulk elect.sync .expect_tx .complete_tx fence.proxy.async mbarrier_init mbarrier&.cluster",
        "80 mbarrier&.release mbarrier&.acquire prefetch&.tensormap current_graph_exec",
        "80 barrier.cluster&.relaxed barrier.cluster&.release barrier.cluster&.acquire",
        "81 st.async red.async multimem. aggr_smem_size cvt.&satfinite.f16. cvt.&satfinite.bf16 cvt.&satfinite.tf32",
        "81 tf32.rna.satfinite atom.&.v2. atom.&.v4. atom.&.v8. red.global&.v2. red.global&.v4. red.global&.v8.",
        "81 cvt.&satfinite.f16x2",
        "82 wgmma.mma_async.sp .mmio",
        "83 tensormap.replace tensormap.cp_fenceproxy fence.proxy.tensormap .b128 .param::",
        "84 mma.sp&.e4m3 mma.sp&.e5m2 mma.sync&.e4m3 mma.sync&.e5m2 .sys&.b128",
        "85 ::ordered_metadata",
        "86 fence.&.sync_restrict bulk.shared::cta.global",
        "87 cvt.rs. mma.sync&.f16.e4m3 mma.sync&.f16.e5m2 m16n8k16&.e4m3 m16n8k16&.e5m2 tcgen05.mma&.kind::mxf4nvf4",
        "88 .block_scale.block16 .block_scale.block32",
    };

    private record Rule(int version, String first, String second) {}

    /** The highest version first. */
    private static final List<Rule> RULES = rules();

    private PtxRequirements() {}

    static int of(IrModule module, List<String> assembly) {
        int version = 0;
        for (KernelSignature kernel : module.kernels()) {
            if (kernel.argumentBytes() > KernelEntries.SMALL_PARAMETER_BYTES) {
                version = LARGE_PARAMETERS;
            }
        }
        if (module.hasDynamicAlloca()) {
            version = Math.max(version, DYNAMIC_ALLOCA);
        }
        if (StoredAddresses.areUnaligned(module)) {
            version = Math.max(version, ADDRESS_BYTES);
        }
        Set<String> texts = new HashSet<>(assembly);
        for (String symbol : module.undefinedSymbols()) {
            if (symbol.startsWith("llvm.nvvm.") || symbol.startsWith("llvm.stack")) {
                texts.add(symbol);
            }
        }
        boolean ada = NvptxAttributes.chip(module.target()).number() == 89;
        int chips = NvptxAttributes.ptxVersion(module.target());
        for (String text : texts) {
            for (Rule rule : RULES) {
                if (rule.version() <= Math.max(version, chips)) {
                    break;
                } else if (text.contains(rule.first()) && text.contains(rule.second())) {
                    version = rule.version();
                }
            }
            // Ada got Hopper's 8-bit float conversions later than Hopper did.
            if (ada && (text.contains("e4m3") || text.contains("e5m2"))) {
                version = Math.max(version, 81);
            }
        }
        return version;
    }

    private static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        for (String row : TABLE) {
            String[] words = row.split(" ", -1);
            for (int i = 1; i < words.length; i++) {
                String[] both = words[i].split("&", -1);
                rules.addFirst(new Rule(Integer.parseInt(words[0]), both[0], both[both.length - 1]));
            }
        }
        return rules;
    }
}
