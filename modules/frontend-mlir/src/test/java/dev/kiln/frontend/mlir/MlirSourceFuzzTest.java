package dev.kiln.frontend.mlir;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Fuzz;
import dev.kiln.testing.Inputs;
import java.util.List;
import org.junit.jupiter.api.Test;

class MlirSourceFuzzTest {
    @Test
    void damagedSourceIsReadOrRefused() {
        List<String> seeds =
                List.of(MlirFrontendTest.TARGETS, Inputs.text("gelu.mlir"), "%i = gpu.subgroup_id : index");
        Fuzz.text(seeds, CompileException.class, text -> {
            var source = new MlirSource(KernelModule.of("mlir", "k.mlir", text));
            source.attachedTargets();
            new Lowering(source, "", "").input();
        });
    }
}
