import org.jspecify.annotations.NullMarked;

/** AMD code objects and offload bundles, and the rules for which GPU runs which. */
@NullMarked
@SuppressWarnings("module") // The modules named in the qualified export are built later.
module dev.kiln.object.amd {
    requires dev.kiln.object.common;
    requires static transitive org.jspecify;
    requires transitive dev.kiln.target;

    exports dev.kiln.object.amd to
            dev.kiln.rocdl,
            dev.kiln.hip;

    provides dev.kiln.target.spi.ObjectReader with
            dev.kiln.object.amd.AmdObjectReader;
}
