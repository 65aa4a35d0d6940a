package dev.kiln.nvptx;

import dev.kiln.llvm.IrModule;
import dev.kiln.nvptx.matrix.InlineArithmetic;
import dev.kiln.nvptx.matrix.TileInstructions;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.object.nvidia.PtxVersions;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import java.util.List;

/** Generates PTX of the lowest version that will do, since a driver refuses any version newer than itself. */
final class PtxEmitter {
    private static final int NEWEST_IN_LLVM = 87;
    private static final int DEBUG_LABELS = 75;

    private PtxEmitter() {}

    static String feature(int version) {
        return "+ptx" + Math.min(version, NEWEST_IN_LLVM);
    }

    /**
     * Returns the chip that LLVM 20 generates code for: the nearest that it knows. The header then names the real one, and
     * the assembler refuses any instruction that the real one lacks.
     */
    static String processor(TargetAttribute attribute) {
        Architecture chip = NvptxAttributes.chip(attribute);
        int known = Chips.nearestInLlvm(chip.number());
        return new Architecture(known, chip.suffix().isEmpty() ? "" : "a").toString();
    }

    /** The listener is to see the text as it is after {@link #emit} has edited it, not as LLVM wrote it. */
    static CompileOptions withoutIsaListener(CompileOptions options) {
        return options.stageListeners().containsKey(Stage.ISA)
                ? options.withStageListener(Stage.ISA, (_, _, _) -> {})
                : options;
    }

    static String emit(IrModule module) {
        module.expandRareOperations();
        MemoryModel.apply(module);
        List<String> assembly = module.inlineAssembly();
        if (!assembly.isEmpty()) {
            TileInstructions.finish(module, assembly);
            Warps.finish(module, assembly);
        }
        int least = NvptxAttributes.ptxVersion(module.target());
        int version = Math.max(least, PtxRequirements.of(module, assembly));
        if (version > least) {
            module.setFeatures(feature(version));
        }
        String target = ".target " + module.target().chip();
        boolean optimized = module.optLevel() > 0;
        boolean lines = module.options().lineInfo();
        String ptx = replaceFirst(
                lines ? PtxLines.emit(module) : module.emitAssembly(), ".target " + processor(module.target()), target);
        ptx = InlineArithmetic.apply(ptx);
        int written = Math.min(version, NEWEST_IN_LLVM);
        int needed = hasDebugLabels(ptx) ? Math.max(version, DEBUG_LABELS) : version;
        needed = lines && ptx.contains(", inlined_at ") ? Math.max(needed, PtxLines.VERSION) : needed;
        if (needed > written) {
            ptx = replaceFirst(ptx, ".version " + PtxVersions.text(written), ".version " + PtxVersions.text(needed));
        }
        if (ptx.contains("\talloca.u64")) {
            // LLVM 20 writes the stack's own alignment as 0, which is not PTX.
            ptx = ptx.replaceAll("(\talloca\\.u64 [^;]*), 0;", "$1, 8;");
        }
        // LLVM marks any module that has debug info, and the mark forbids the assembler to optimise.
        return optimized ? replaceFirst(ptx, target + ", debug", target) : ptx;
    }

    /** LLVM defines and subtracts labels in these sections, whether or not the version allows it. */
    private static boolean hasDebugLabels(String ptx) {
        return ptx.contains(".section\t.debug_pub") || ptx.contains(".section\t.debug_loc");
    }

    private static String replaceFirst(String text, String old, String replacement) {
        int at = text.indexOf(old);
        return at < 0 ? text : text.substring(0, at) + replacement + text.substring(at + old.length());
    }
}
