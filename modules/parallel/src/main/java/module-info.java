import org.jspecify.annotations.NullMarked;

/** Collectives for kernels, and pipelines over buffers. */
@NullMarked
module dev.kiln.parallel {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.runtime;

    exports dev.kiln.parallel;
    exports dev.kiln.parallel.function;
}
