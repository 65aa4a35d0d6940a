import org.jspecify.annotations.NullMarked;

/** A SPIR-V target and an OpenCL driver, on exported API alone. */
@NullMarked
module dev.kiln.opencl {
    requires dev.kiln.llvm;
    requires dev.kiln.runtime;
    requires org.bytedeco.llvm;
    requires static transitive org.jspecify;

    provides dev.kiln.target.spi.Target with
            dev.kiln.opencl.target.SpirvTarget;
    provides dev.kiln.runtime.spi.Driver with
            dev.kiln.opencl.device.OpenclDriver;
}
