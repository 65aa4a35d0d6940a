package dev.kiln.host;

import static dev.kiln.host.Host.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClangOutputTest {
    private static final String CUDA = "-x cuda --cuda-gpu-arch=sm_80 --cuda-feature=+ptx80 --cuda-path=/nonexistent";
    private static final String HIP = "-x hip --offload-arch=gfx90a";

    record Scale(byte unused, int first, int second, int third) {}

    /** The device is opened with the other vendor's width, which must not change what the code was compiled for. */
    @ParameterizedTest
    @CsvSource({CUDA + ", -O0, 32, 64", CUDA + ", -O3, 32, 64", HIP + ", -O0, 64, 32", HIP + ", -O3, 64, 32"})
    void vendorBuiltinsRunUnchanged(String vendor, String level, int wave, int subgroupSize, @TempDir Path folder)
            throws IOException {
        Path source = folder.resolve("vendor.cu");
        try (var in = getClass().getResourceAsStream("vendor.cu")) {
            Files.copy(in, source);
        }
        List<Object> command = new ArrayList<>(List.of(Needs.tool("clang-22"), level));
        command.addAll(List.of((vendor + " -g --cuda-device-only -nogpuinc -nogpulib -S -emit-llvm -o -").split(" ")));
        command.add(source);
        String ir = Run.of(Map.of(), command).output();
        try (var device = Host.open(subgroupSize);
                var in = device.upload(each(128, i -> i));
                var out = device.allocate(ElementType.I32, 11 * 128)) {
            Host.kernel(device, ir)
                    .launch(Grid.blocks(1).withBlock(128).withSharedBytes(512), out, in, new Scale((byte) 0, 4, 5, 6));
            assertThat(out.toIntArray()).isEqualTo(each(11 * 128, i -> expected(i / 128, i % 128, wave)));
        }
    }

    private static int expected(int row, int t, int wave) {
        return switch (row) {
            case 0 -> 129;
            case 1 -> t % wave;
            case 2 -> t % 16 < 13 ? t + 3 : t;
            case 3 -> t - t % wave;
            case 4 -> t % 4 == 0 ? wave / 8 : -1;
            case 5 -> 43;
            case 6 -> Math.max(t, 1);
            case 7 -> 127 * 64;
            case 8 -> 127 - t;
            case 9 -> t + t % 4;
            default -> 4 + t % 3 + 1000 * (1 + t % 2);
        };
    }
}
