package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The files in {@code released}, which earlier releases wrote. If a test of one fails, mend Kiln and not the file. */
public final class Released {
    private Released() {}

    static byte[] bytes(String name) {
        try (InputStream in = Released.class.getResourceAsStream("released/" + name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static GpuBinary open(String name) {
        return GpuBinary.fromBytes(bytes(name));
    }

    /** Runs a file that was compiled from {@code Rotate.java}. */
    public static void rotate(Device device, String name) {
        Kernel rotate = device.kernel(open(name));
        Grid grid = Grid.blocks(1).withBlock(4);
        ElementType pair = rotate.parameters().getLast().type().orElseThrow();
        // Moving a float changes none of its bits, so ints can stand for the values.
        try (Buffer words = device.upload(new int[] {1, 10, 2, 20, 3, 30, 4, 40})) {
            rotate.launch(grid, 1, words.as(pair));
            assertThat(words.toIntArray()).containsExactly(2, 30, 3, 20, 4, 10, 1, 40);

            rotate.launch(grid, -1, words.as(pair));
            assertThatIllegalStateException()
                    .isThrownBy(device::synchronize)
                    .withMessageContainingAll("backwards", "Rotate.java:12");
        }
    }
}
