import org.jspecify.annotations.NullMarked;

/** The device that runs a Java kernel's own bytecode, for debugging. */
@NullMarked
module dev.kiln.jvm {
    requires dev.kiln.runtime;
    requires static transitive org.jspecify;

    uses dev.kiln.target.source.JavaSource;

    provides dev.kiln.runtime.spi.Driver with
            dev.kiln.jvm.device.JvmDriver;
}
