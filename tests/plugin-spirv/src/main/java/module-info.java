/** A third-party target that uses exported API only. */
module org.example.spirv {
    requires dev.kiln.llvm;

    provides dev.kiln.target.spi.Target with
            org.example.spirv.SpirvTarget;
}
