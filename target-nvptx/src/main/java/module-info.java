import org.jspecify.annotations.NullMarked;

/** Code generation for NVIDIA GPUs. */
@NullMarked
module dev.kiln.nvptx {
    requires static transitive org.jspecify;
    requires static dev.kiln.tile;
    requires dev.kiln.llvm;
    requires dev.kiln.object.nvidia;
    requires dev.kiln.target;
    requires org.slf4j;

    uses dev.kiln.target.spi.Assembler;

    provides dev.kiln.target.spi.Target with
            dev.kiln.nvptx.NvptxTarget;
    provides dev.kiln.target.spi.Assembler with
            dev.kiln.nvptx.tools.NvJitLinkAssembler,
            dev.kiln.nvptx.tools.PtxasAssembler;
}
