import org.jspecify.annotations.NullMarked;

/** Devices, streams, buffers and launches. */
@NullMarked
@SuppressWarnings("module") // The modules named in the qualified exports are built later.
module dev.kiln.runtime {
    requires static transitive org.jspecify;
    requires transitive dev.kiln.gpu;
    requires transitive dev.kiln.target;
    requires org.slf4j;
    requires static jdk.jfr;

    exports dev.kiln.runtime;
    exports dev.kiln.runtime.spi;
    exports dev.kiln.runtime.memory to
            dev.kiln.jvm;
    exports dev.kiln.runtime.nativecall to
            dev.kiln.cuda,
            dev.kiln.hip;

    uses dev.kiln.runtime.spi.Driver;
    uses dev.kiln.runtime.spi.KernelResolver;
    uses dev.kiln.target.spi.Frontend;
    uses dev.kiln.target.spi.ObjectReader;

    provides dev.kiln.runtime.spi.KernelResolver with
            dev.kiln.runtime.spi.PrebuiltKernels;
}
