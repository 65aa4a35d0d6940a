package dev.kiln.e2e.javakernels;

import dev.kiln.e2e.opencl.Opencl;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The tests of Java kernels that reach what the device kit and the random kernels do not. */
@Tag("opencl")
class OpenclJavaKernelsTest {
    @BeforeAll
    static void requireOpencl() {
        Opencl.require();
    }

    @Nested
    class MathOnOpencl extends MathTest {}

    @Nested
    class RecordBuffersOnOpencl extends RecordBuffersTest {}

    @Nested
    class StaticObjectsOnOpencl extends StaticObjectsTest {}
}
