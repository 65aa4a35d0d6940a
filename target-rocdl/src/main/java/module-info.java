import org.jspecify.annotations.NullMarked;

/** Code generation for AMD GPUs. */
@NullMarked
module dev.kiln.rocdl {
    requires static transitive org.jspecify;
    requires static dev.kiln.tile;
    requires dev.kiln.llvm;
    requires dev.kiln.object.amd;
    requires dev.kiln.target;

    provides dev.kiln.target.spi.Target with
            dev.kiln.rocdl.RocdlTarget;
}
