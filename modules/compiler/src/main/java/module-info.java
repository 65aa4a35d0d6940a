import org.jspecify.annotations.NullMarked;

/** Plug-in discovery, compiling for several targets, caches and isolation. */
@NullMarked
module dev.kiln.compiler {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.target;
    requires org.slf4j;

    exports dev.kiln.compiler;

    uses dev.kiln.target.spi.Frontend;
    uses dev.kiln.target.spi.ObjectReader;
    uses dev.kiln.target.spi.Target;
}
