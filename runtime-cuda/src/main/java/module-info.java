import org.jspecify.annotations.NullMarked;

/** NVIDIA GPUs as devices, and the driver's JIT as an assembler. */
@NullMarked
module dev.kiln.cuda {
    requires static transitive org.jspecify;
    requires static org.bytedeco.cuda;
    requires dev.kiln.object.nvidia;
    requires dev.kiln.runtime;
    requires org.slf4j;

    provides dev.kiln.runtime.spi.Driver with
            dev.kiln.cuda.CudaDriver;
    provides dev.kiln.target.spi.Assembler with
            dev.kiln.cuda.DriverAssembler;
}
