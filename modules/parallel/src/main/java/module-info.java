import org.jspecify.annotations.NullMarked;

/** Collectives for kernels, and pipelines over buffers. */
@NullMarked
module dev.kiln.parallel {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.runtime;
}
