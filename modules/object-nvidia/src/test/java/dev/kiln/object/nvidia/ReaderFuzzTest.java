package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged file is read, or refused by name. No other exception comes out. */
class ReaderFuzzTest {
    private static final int RUNS = Integer.getInteger("kiln.fuzz.runs", 2000);
    private static final byte[] TELLING_BYTES = "\0\1\u007f{}()[];,.\"/*9 ".getBytes(UTF_8);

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
        var random = new Random(1);
        int refused = 0;
        for (int run = 0; run < RUNS; run++) {
            try {
                for (GpuObject object :
                        new NvidiaObjectReader().read(KernelModule.of(language, "damaged", damage(seed, random)))) {
                    Compatibility fit = Compatibility.of(object, 90, 13000);
                    assertThat(fit.reason().isEmpty()).isEqualTo(fit.runs());
                }
            } catch (InvalidBinaryException e) {
                assertThat(e.getMessage()).contains("damaged");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, RUNS - 1);
    }

    private static byte[] damage(byte[] seed, Random random) {
        byte[] bytes = Arrays.copyOf(seed, random.nextInt(20) == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
            int at = random.nextInt(random.nextInt(4) == 0 ? Math.min(128, bytes.length) : bytes.length);
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
                case 2 -> bytes[at] = TELLING_BYTES[random.nextInt(TELLING_BYTES.length)];
                default -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) -1);
            }
        }
        return bytes;
    }
}
