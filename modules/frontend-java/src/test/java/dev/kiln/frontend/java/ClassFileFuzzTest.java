package dev.kiln.frontend.java;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Fuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassFileFuzzTest {
    @Test
    void aDamagedClassFileIsTranslatedOrRefused(@TempDir Path folder) throws IOException {
        Sources.javac(folder, "K", """
                import dev.kiln.gpu.Gpu;
                record K(int x, float y) {
                    static final long[] TABLE = {1, 2, Math.abs(-3)};
                    static void kernel(K k, float[] out, double d) {
                        float[] shared = Gpu.sharedFloats(4);
                        for (int i = Gpu.globalIdX(); i < out.length; i++) {
                            shared[i & 3] = switch (i) { case 1 -> k.y; case 2, 3 -> TABLE[i]; default -> new K(i, 2).x / i; };
                            Gpu.barrier();
                            out[i] += d > 0 ? shared[0] : (float) (d % 3);
                        }
                    }
                }""");
        Fuzz.bytes(
                List.of(Files.readAllBytes(folder.resolve("K.class"))),
                CompileException.class,
                bytes -> Sources.ir(KernelModule.of("class", "K.class", bytes)));
    }
}
