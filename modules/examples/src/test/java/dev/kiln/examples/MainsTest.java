package dev.kiln.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Saxpy              | [12.0, 24.0, 36.0]
            Reduction          | 500000.0
            PrefixSum          | [1, 3, 6, 10, 15, 21, 28, 36]
            Histogram          | mississippi has 4
            MatrixMultiply     | [19.0, 22.0, 43.0, 50.0]
            FastMatrixMultiply | [58.0, 64.0, 139.0, 154.0]
            TileMultiply       | [58.0, 64.0, 139.0, 154.0]
            Attention          | [3.0, 4.0]
            QuantizedMultiply  | [4064.0, 2032.0]
            RayTracer          | 1.0
            NBody              | [0.999
            MonteCarlo         | 10.4
            KMeans             | [2.0, 3.0, 9.0, 4.0, 5.0, 10.0]
            """)
    void printsItsResult(String example, String start) throws Exception {
        assertThat(outputOf(Class.forName("dev.kiln.examples." + example))).startsWith(start);
    }

    @Test
    void blurWritesAPngWithSoftEdges(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("board.png");
        assertThat(outputOf(Blur.class, file.toString())).contains("board.png");
        var image = ImageIO.read(file.toFile());
        assertThat(image.getRGB(16, 16) & 0xffffff).isEqualTo(0xffb000);
        assertThat((image.getRGB(32, 16) >> 16) & 0xff).isStrictlyBetween(0x10, 0xff);
    }

    private static String outputOf(Class<?> example, String... arguments) throws Exception {
        PrintStream original = System.out;
        var output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            example.getMethod("main", String[].class).invoke(null, (Object) arguments);
        } finally {
            System.setOut(original);
        }
        return output.toString(UTF_8);
    }
}
