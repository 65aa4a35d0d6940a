package dev.kiln.e2e;

import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs in a JVM of its own, where no other test has loaded classes or is loading them. */
final class NewSignatureTest {
    @Test
    void loadsNoClassOnTheHost() {
        assertLoadsNoClass("host");
    }

    @Test
    @Tag("gpu")
    void loadsNoClassOnAGpu() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
        assertLoadsNoClass("cuda");
    }

    private static void assertLoadsNoClass(String device) {
        Run run = Run.java(Map.of(), Child.class, device);
        assertThat(run.out()).as(run.err()).isEqualToIgnoringNewLines("0 classes, results [1, 2, 3, 4, 5, 6, 7]");
    }

    static final class Child {
        private static final String MEMREF = "ptr %m, ptr %n, i64 %o, i64 %s, i64 %t";

        private Child() {}

        /** Returns a kernel that stores its number, whatever its other parameters. */
        private static GpuBinary compile(Device device, int number, String parameters, String signature) {
            String text = """
                    define void @k(ptr %out, PARAMETERS) "kiln.kernel" "kiln.signature"="ptr, SIGNATURE" {
                      %to = getelementptr i32, ptr %out, i32 NUMBER
                      store i32 NUMBER, ptr %to
                      ret void
                    }
                    """.replace("PARAMETERS", parameters)
                    .replace("SIGNATURE", signature)
                    .replace("NUMBER", Integer.toString(number));
            return Kiln.compiler()
                    .compile(KernelModule.of("ll", "k.ll", text), device.target(), CompileOptions.defaults());
        }

        public static void main(String[] args) {
            try (Device device = Kiln.device(args[0]);
                    Buffer out = device.allocate(I32, 8).fill(0)) {
                GpuBinary[] binaries = {
                    // The first has a scalar and a memref, and so loads the code that packs each.
                    compile(device, 1, "i32 %a, " + MEMREF, "i32, memref<4xi32>"),
                    compile(device, 2, "double %a, i8 %b", "f64, i8"),
                    compile(device, 3, "i16 %a, i64 %b, float %c, i1 %d", "i16, i64, f32, i1"),
                    compile(device, 4, MEMREF, "memref<?xi32>"),
                    compile(device, 5, "half %a, " + MEMREF, "f16, memref<8xi32>"),
                    compile(device, 6, "ptr %a, i64 %b, ptr %c, i64 %d", "array<i32>, view<i32>"),
                    compile(device, 7, "ptr byval({i32, i32, i32}) %a", "struct<i32, i32, i32>")
                };
                Object[][] arguments = {
                    {out, 1, out},
                    {out, 1.0, (byte) 1},
                    {out, 'c', 1L, 1f, true},
                    {out, out},
                    {out, (short) 0, out},
                    {out, out, out},
                    {out, new byte[12]}
                };
                var classes = ManagementFactory.getClassLoadingMXBean();
                long afterFirst = classes.getTotalLoadedClassCount();
                for (int i = 0; i < binaries.length; i++) {
                    device.kernel(binaries[i]).launch(Grid.blocks(1), arguments[i]);
                    device.synchronize();
                    afterFirst = i == 0 ? classes.getTotalLoadedClassCount() : afterFirst;
                }
                long loaded = classes.getTotalLoadedClassCount() - afterFirst;
                System.out.println(loaded + " classes, results "
                        + Arrays.toString(out.slice(1, 7).toIntArray()));
            }
        }
    }
}
