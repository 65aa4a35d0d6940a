import org.jspecify.annotations.NullMarked;

/** PTX, cubin and fatbin containers, and what else NVIDIA's target and runtime share. */
@NullMarked
@SuppressWarnings("module") // The modules named in the qualified export are built later.
module dev.kiln.object.nvidia {
    requires dev.kiln.object.common;
    requires static transitive org.jspecify;
    requires transitive dev.kiln.target;

    exports dev.kiln.object.nvidia to
            dev.kiln.nvptx,
            dev.kiln.frontend.cpp,
            dev.kiln.cuda;

    provides dev.kiln.target.spi.ObjectReader with
            dev.kiln.object.nvidia.NvidiaObjectReader;
}
