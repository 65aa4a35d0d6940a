package dev.kiln.e2e.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CudaSamplesCompileTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            WMMA; multiply(ptr<f16>, ptr<f16>, ptr<f32>, i32); HMMA.16816.F32
            SCAN; scan<int, 128>(ptr<i32>); SHFL.UP
            LIBRARIES; draw(ptr<i32>, ptr<i32>, ptr<i32>); STG.E.EF
            BARRIER; reverseLongs(ptr<i64>, i1, i64); SYNCS.ARRIVE
            """)
    void findsItsRouteAndAgreesWithNvcc(CudaSample sample, String kernel, String instruction, @TempDir Path folder)
            throws IOException {
        for (String route : sample.route.equals("nvcc") ? List.of("auto") : List.of("auto", "nvcc")) {
            GpuBinary binary = sample.compile(route);
            GpuObject object = binary.objects().getFirst();
            Path fatbin = Files.write(folder.resolve("k.fatbin"), object.bytes());

            assertThat(object.properties()).containsEntry("route", route.equals("auto") ? sample.route : route);
            assertThat(object.kernels().toString().replace("readonly ", "")).contains(kernel);
            assertThat(object.warnings()).isEmpty();
            assertThat(Run.of(Needs.tool("cuobjdump"), "-sass", fatbin).output())
                    .contains(instruction);
            if (sample.prebuilt(route).isPresent()) {
                Files.createDirectories(
                        sample.prebuilt(route).get().toAbsolutePath().getParent());
                binary.write(sample.prebuilt(route).get());
            }
        }
    }
}
