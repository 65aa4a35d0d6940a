import org.jspecify.annotations.NullMarked;

/** Tiles for kernels, and matrix products. */
@NullMarked
@SuppressWarnings("module") // The modules named in the qualified export are built later.
module dev.kiln.tile {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.parallel;

    exports dev.kiln.tile;
    exports dev.kiln.tile.form to
            dev.kiln.nvptx,
            dev.kiln.rocdl;
}
