import org.jspecify.annotations.NullMarked;

/** What Java kernels are compiled against. */
@NullMarked
module dev.kiln.gpu {
    requires static transitive org.jspecify;

    exports dev.kiln.gpu;
}
