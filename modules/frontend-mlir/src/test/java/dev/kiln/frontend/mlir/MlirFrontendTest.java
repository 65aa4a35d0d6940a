package dev.kiln.frontend.mlir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MlirFrontendTest {
    static final String TARGETS = """
            // Was #nvvm.target<chip = "sm_50">
            #amd = #rocdl.target<chip = "gfx942", // the cluster's
                                 link = ["a>b//c.bc"]>
            #map = affine_map<(d0) -> (d0)>
            gpu.module @a [#nvvm.target<chip = "sm_90", flags = {ftz}>, #amd] attributes {note = "\\"#nvvm.target<O = 1>"} {}
            gpu.module @b [#nvvm.target<flags = {ftz}, chip = "sm_90">, #nvvm.target] {}
            """;

    static List<TargetAttribute> attached(String text) {
        return new MlirFrontend().attachedTargets(KernelModule.of("mlir", "k.mlir", text));
    }

    @Test
    void readsEachAttachedTargetOnceAndSkipsCommentsAndStrings() {
        assertThat(attached(TARGETS))
                .containsExactly(
                        TargetAttribute.of("rocdl", "gfx942").with("link", "a>b//c.bc"),
                        TargetAttribute.of("nvvm", "sm_90").withFlag("ftz", true),
                        TargetAttribute.of("nvvm", ""));
    }

    @Test
    void aMalformedTargetIsAnErrorAtItsLine() {
        assertThatThrownBy(() -> attached("\ngpu.module @a [#nvvm.target<chip = 90>] {}"))
                .isInstanceOf(CompileException.class)
                .hasMessageStartingWith("k.mlir:2:16: ");
    }

    @Test
    void theToolkitsVersionedToolsComeFirstAndEnterTheFingerprint(@TempDir Path toolkit) throws IOException {
        Path bin = Files.createDirectory(toolkit.resolve("bin"));
        for (String name : List.of("mlir-opt-20", "mlir-translate-20", "mlir-opt-21")) {
            assertThat(Files.createFile(bin.resolve(name)).toFile().setExecutable(true))
                    .isTrue();
        }
        var options = CompileOptions.defaults().withToolkit(toolkit);
        var frontend = new MlirFrontend();
        assertThat(frontend.diagnose(options))
                .extracting(Finding::detail)
                .containsExactly(
                        bin.resolve("mlir-opt-20").toString(),
                        bin.resolve("mlir-translate-20").toString());
        String before = frontend.fingerprint(options);
        Files.writeString(bin.resolve("mlir-opt-20"), "rebuilt");
        assertThat(frontend.fingerprint(options)).isNotEqualTo(before);
    }
}
