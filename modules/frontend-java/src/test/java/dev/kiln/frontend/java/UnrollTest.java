package dev.kiln.frontend.java;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UnrollTest {
    @Test
    void askingBeforeTheLoopGetsAWarning() {
        var translation = Sources.translate(Sources.members("""
                static void kernel(int[] a) { for (int i = 0; i < 4; i++) { Gpu.unroll(); a[Gpu.globalIdX()] += i; }
                Gpu.unroll();
                for (int i = 0; i < 4; i++) a[i]++; }"""));
        assertThat(translation.warnings()).singleElement().asString().contains("K.java:2", "in the loop's body");
    }
}
