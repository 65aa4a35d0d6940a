package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.io.IOException;
import java.nio.file.Path;

/** Blurs an image on a two-dimensional grid, with weights from a constant table. A pixel is {@code 0xRRGGBB}. */
public final class Blur {
    private static final int[] WEIGHTS = {1, 4, 6, 4, 1};
    private static final int RADIUS = 2;
    private static final int TOTAL_WEIGHT = 256;

    private Blur() {}

    /** The kernel. Pixels beyond an edge repeat the edge. */
    public static void blur(int width, int height, int[] source, int[] blurred) {
        int x = Gpu.globalIdX();
        int y = Gpu.globalIdY();
        if (x >= width || y >= height) {
            return;
        }
        int red = 0;
        int green = 0;
        int blue = 0;
        for (int dy = 0; dy < WEIGHTS.length; dy++) {
            int row = clamp(y + dy - RADIUS, height) * width;
            for (int dx = 0; dx < WEIGHTS.length; dx++) {
                int pixel = source[row + clamp(x + dx - RADIUS, width)];
                int weight = WEIGHTS[dy] * WEIGHTS[dx];
                red += weight * ((pixel >> 16) & 0xff);
                green += weight * ((pixel >> 8) & 0xff);
                blue += weight * (pixel & 0xff);
            }
        }
        blurred[y * width + x] = ((red / TOTAL_WEIGHT) << 16) | ((green / TOTAL_WEIGHT) << 8) | (blue / TOTAL_WEIGHT);
    }

    private static int clamp(int index, int length) {
        return Math.min(Math.max(index, 0), length - 1);
    }

    /** Returns the grid for an image of this size. */
    public static Grid grid(int width, int height) {
        return Grid.cover(width, height).withBlock(32, 8);
    }

    /** Returns the blurred pixels. */
    public static int[] run(Device device, int width, int height, int[] pixels) {
        try (var source = device.upload(pixels);
                var blurred = device.allocate(ElementType.I32, pixels.length)) {
            device.kernel(Blur::blur).launch(grid(width, height), width, height, source, blurred);
            return blurred.toIntArray();
        }
    }

    /** Blurs a chessboard and writes it to the file that the first argument names, or to {@code blur.png}. */
    public static void main(String[] args) throws IOException {
        int side = 256;
        int[] board = new int[side * side];
        for (int i = 0; i < board.length; i++) {
            board[i] = (i / side / 32 + i % side / 32) % 2 == 0 ? 0xffb000 : 0x102040;
        }
        Path file = Path.of(args.length > 0 ? args[0] : "blur.png");
        try (var device = Kiln.defaultDevice()) {
            Png.write(file, side, side, run(device, side, side, board));
        }
        System.out.println("wrote " + file);
    }
}
