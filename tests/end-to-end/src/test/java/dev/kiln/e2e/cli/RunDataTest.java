package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records, 16-bit floats, shaped views and launch-sized shared arrays, through a {@code .kiln} file. */
class RunDataTest {
    private static final String SOURCE = """
            import dev.kiln.gpu.*;

            public class Data {
                record Point(float x, float y) {}
                record Cell(boolean live, Half heat, Point at, long age) {}

                static void shift(Point by, Point[] points) {
                    Point p = points[Gpu.threadIdX()];
                    points[Gpu.threadIdX()] = new Point(p.x() + by.x(), p.y() + by.y());
                }

                static void age(Cell[] cells) {
                    Cell c = cells[Gpu.threadIdX()];
                    cells[Gpu.threadIdX()] = new Cell(!c.live(), c.heat(), c.at(), c.age() + Gpu.threadIdX());
                }

                static void round(FloatView2D in, BFloat16[] out) {
                    out[Gpu.threadIdX()] = BFloat16.of(in.get(Gpu.threadIdX(), 1));
                }

                static void mirror(int spare, int[] data) {
                    int[] tile = Gpu.sharedInts(Gpu.blockDimX() + spare);
                    tile[Gpu.threadIdX()] = data[Gpu.threadIdX()];
                    Gpu.barrier();
                    data[Gpu.threadIdX()] = tile[Gpu.blockDimX() - 1 - Gpu.threadIdX()];
                }
            }
            """;

    @TempDir
    static Path folder;

    private static Path binary() {
        return folder.resolve("data.kiln");
    }

    @BeforeAll
    static void compile() throws IOException {
        succeeds(run(line("compile ? -t host -o ?", Files.writeString(folder.resolve("Data.java"), SOURCE), binary())));
    }

    private static Run launch(String words) {
        return run(line("run ? --device host --block 2 --kernel " + words, binary()));
    }

    @Test
    void feedsAndPrintsRecords() {
        assertThat(succeeds(launch("shift --print 1 record=10,20 record[2]=iota")))
                .isEqualTo("10.0 21.0\n12.0 23.0\n");
        assertThat(succeeds(launch("age --print 0 record[2]=1,0.5,2,3,-9")))
                .isEqualTo("0 0.5 2.0 3.0 -9\n0 0.5 2.0 3.0 -8\n");
        assertThat(succeeds(launch("shift --print 1 record=1 f32[2x2]=1,2,3,4")))
                .isEqualTo("2.0\n3.0\n4.0\n5.0\n");
    }

    @Test
    void savesRecordsAsRowsOfBytes() throws IOException {
        Path file = folder.resolve("points.npy");
        succeeds(run(line("run ? --device host --kernel shift --save ? record=0 record[3]=1", binary(), "1=" + file)));
        assertThat(Files.readString(file, ISO_8859_1))
                .contains("'|u1'", "(3, 8)")
                .endsWith("\0\0\u0080?");
    }

    @Test
    void refusesValuesThatAreNotTheRecords() {
        fails(launch("age record[2]=1,2,3"), 1, "argument 0", "3 values");
        fails(launch("age record[2]=2"), 1, "not a boolean");
        fails(launch("mirror i32=0 record[2]=0"), 1, "argument 1", "no parameter of a buffer of records");
        fails(launch("shift record=0 f32[2x3]=0"), 1, "the elements must be record<");
    }

    @Test
    void takesAShapedBufferAndPrintsBrainFloats() {
        assertThat(succeeds(launch("round --print 1 f32[2x2]=0,257,0,259 bf16[2]=0")))
                .isEqualTo("256.0\n260.0\n");
    }

    @Test
    void sizesASharedArray() {
        assertThat(succeeds(launch("mirror --print 1 i32=50000 i32[2]=7,8"))).isEqualTo("8\n7\n");
        fails(launch("mirror i32=-3 i32[2]=7,8"), 1, "Data.java:22 is -1");
        fails(launch("mirror i32=70000 i32[2]=7,8"), 1, "do not fit", "280008 bytes at Data.java:22");
    }
}
