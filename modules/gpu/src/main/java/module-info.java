import org.jspecify.annotations.NullMarked;

/** What Java kernels are compiled against. */
@NullMarked
@SuppressWarnings("module") // The modules named in the qualified export are built later.
module dev.kiln.gpu {
    requires static transitive org.jspecify;

    exports dev.kiln.gpu;
    exports dev.kiln.gpu.internal to
            dev.kiln.runtime,
            dev.kiln.jvm;
    exports dev.kiln.gpu.forms to
            dev.kiln.tile,
            dev.kiln.nvptx,
            dev.kiln.rocdl;
}
