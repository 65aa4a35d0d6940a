import org.jspecify.annotations.NullMarked;

/** AMD GPUs as devices, through HIP 5, 6 or 7. It has not run on AMD hardware. */
@NullMarked
module dev.kiln.hip {
    requires static transitive org.jspecify;
    requires dev.kiln.object.amd;
    requires dev.kiln.runtime;

    provides dev.kiln.runtime.spi.Driver with
            dev.kiln.hip.HipDriver;
}
