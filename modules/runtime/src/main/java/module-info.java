import org.jspecify.annotations.NullMarked;

/** Devices, streams, buffers and launches. */
@NullMarked
module dev.kiln.runtime {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.gpu;
    requires transitive dev.kiln.target;
    requires org.slf4j;

    exports dev.kiln.runtime;
    exports dev.kiln.runtime.spi;

    uses dev.kiln.runtime.spi.Driver;
    uses dev.kiln.runtime.spi.KernelResolver;
    uses dev.kiln.target.spi.ObjectReader;
}
