import org.jspecify.annotations.NullMarked;

/** Base test classes for target and driver plug-ins. */
@NullMarked
module dev.kiln.conformance {
    requires transitive dev.kiln.runtime;
    requires transitive dev.kiln.target;
    requires transitive org.junit.jupiter.api;
    requires dev.kiln.gpu;
    requires org.assertj.core;
    requires static transitive org.jspecify;

    exports dev.kiln.conformance;

    opens dev.kiln.conformance;

    uses dev.kiln.target.spi.Frontend;
    uses dev.kiln.target.spi.Target;
}
