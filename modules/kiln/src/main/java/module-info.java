import org.jspecify.annotations.NullMarked;

/** The entry class. Requiring this module gives the compiler, the runtime and every plug-in on the module path. */
@NullMarked
module dev.kiln {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.compiler;
    requires transitive dev.kiln.parallel;
    requires transitive dev.kiln.runtime;
    requires transitive dev.kiln.tile;
    requires org.slf4j;

    exports dev.kiln;

    provides dev.kiln.runtime.spi.KernelResolver with
            dev.kiln.internal.CompilingResolver;
}
