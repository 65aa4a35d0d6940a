import org.jspecify.annotations.NullMarked;

/** The CPU as a target and a device. */
@NullMarked
module dev.kiln.host {
    requires dev.kiln.object.common;
    requires dev.kiln.llvm;
    requires dev.kiln.runtime;
    requires org.bytedeco.llvm;
    requires static transitive org.jspecify;

    provides dev.kiln.target.spi.Target with
            dev.kiln.host.codegen.HostTarget;
    provides dev.kiln.runtime.spi.Driver with
            dev.kiln.host.device.HostDriver;
}
