package dev.kiln.e2e.tiles;

import dev.kiln.e2e.tiles.OnDevice.On;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class TilesTest {
    @Nested
    @On("host")
    class Host extends KernelCases {}

    @Nested
    @On("jvm")
    class Jvm extends KernelCases {}

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends KernelCases {}

    @Nested
    @Tag("gpu")
    @On(value = "cuda", ampere = true)
    class CudaAmpere extends KernelCases {}
}
