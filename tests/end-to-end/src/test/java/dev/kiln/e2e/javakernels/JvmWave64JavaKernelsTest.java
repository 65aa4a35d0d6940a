package dev.kiln.e2e.javakernels;

import org.junit.jupiter.api.Tag;

/** The same tests with subgroups of 64 lanes. */
@Tag("wave64")
class JvmWave64JavaKernelsTest extends JvmJavaKernelsTest {}
