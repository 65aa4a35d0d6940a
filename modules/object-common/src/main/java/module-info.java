import org.jspecify.annotations.NullMarked;

/** ELF and decompression, for Kiln's own readers of code objects. */
@NullMarked
@SuppressWarnings("module") // The modules named in qualified exports are built later.
module dev.kiln.object.common {
    requires static transitive org.jspecify;
    requires dev.kiln.target;

    exports dev.kiln.object.common.compress to
            dev.kiln.object.nvidia,
            dev.kiln.object.amd;
    exports dev.kiln.object.common.elf to
            dev.kiln.object.nvidia,
            dev.kiln.object.amd,
            dev.kiln.host;
}
