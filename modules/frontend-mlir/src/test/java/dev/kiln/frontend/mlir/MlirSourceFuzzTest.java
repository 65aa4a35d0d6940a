package dev.kiln.frontend.mlir;

import dev.kiln.target.CompileException;
import dev.kiln.testing.Fuzz;
import dev.kiln.testing.Inputs;
import java.util.List;
import org.junit.jupiter.api.Test;

class MlirSourceFuzzTest {
    @Test
    void damagedSourceIsReadOrRefused() {
        List<String> seeds = List.of(MlirFrontendTest.TARGETS, Inputs.text("gelu.mlir"));
        Fuzz.text(seeds, CompileException.class, MlirFrontendTest::attached);
    }
}
