package dev.kiln.e2e.tiles;

import dev.kiln.e2e.tiles.OnDevice.On;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class MatricesTest {
    @Nested
    @On("host")
    class Host extends ProductCases {}

    @Nested
    @On("jvm")
    class Jvm extends ProductCases {}

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends ProductCases {}

    @Nested
    @Tag("gpu")
    @On(value = "cuda", ampere = true)
    class CudaAmpere extends ProductCases {}
}
