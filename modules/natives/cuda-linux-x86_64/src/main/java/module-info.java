/** Brings the CUDA preset and its native jars for Linux x86-64 into the module graph. */
@SuppressWarnings("module") // The presets chose the digits in these names.
module dev.kiln.natives.cuda {
    requires dev.kiln.target;
    requires org.bytedeco.cuda.linux.x86_64;
    requires org.bytedeco.javacpp.linux.x86_64;

    provides dev.kiln.target.spi.NativeJars with
            dev.kiln.natives.cuda.CudaJars;
}
