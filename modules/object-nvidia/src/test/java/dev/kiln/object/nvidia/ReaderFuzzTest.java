package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Fuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged file is read, or refused by name. No other exception comes out. */
class ReaderFuzzTest {

    @TempDir
    Path folder;

    @Test
    void ptx() {
        fuzz("ptx", Samples.PTX.getBytes(UTF_8));
    }

    @Test
    void cubin() throws IOException {
        fuzz("cubin", Files.readAllBytes(new Samples(folder).cubin("sm_90")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "speed", "size"})
    void fatbin(String mode) throws IOException {
        fuzz("fatbin", new Samples(folder).fatbin(List.of("--compress-all", "--compress-mode=" + mode), "sm_75"));
    }

    private static void fuzz(String language, byte[] seed) {
        Fuzz.bytes(List.of(seed), InvalidBinaryException.class, bytes -> {
            try {
                for (GpuObject object : new NvidiaObjectReader().read(KernelModule.of(language, "damaged", bytes))) {
                    Compatibility fit = Compatibility.of(object, 90, 13000);
                    assertThat(fit.reason().isEmpty()).isEqualTo(fit.runs());
                }
            } catch (InvalidBinaryException e) {
                assertThat(e.getMessage()).contains("damaged");
                throw e;
            }
        });
    }
}
