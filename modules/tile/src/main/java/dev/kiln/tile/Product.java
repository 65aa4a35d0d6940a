package dev.kiln.tile;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.List;

/** Checks the buffers of a call of {@link Matrices}, and launches its kernel. */
final class Product {
    private static final int FINISH_ARGUMENT = 2;

    private Product() {}

    static void queue(Stream stream, Buffer a, Buffer b, Buffer c, Finish finish) {
        var key = List.of(a, b, c, finish.onFloats() != null, finish.onInts() != null);
        Launch launch = RecentLaunches.find(key);
        if (launch == null) {
            var kernel = new ProductKernel(Matrix.of(a), Matrix.of(b), Matrix.of(c), null);
            checkShapes(a, b, c, kernel);
            checkTypes(a.type(), b.type(), c.type(), finish);
            requireApart(c, a, b);
            if (c.length() == 0) {
                return;
            }
            boolean slowLoads = !Repacking.areFast(a, b);
            if (slowLoads && Repacking.pays(a, c)) {
                try (var repacking = new Repacking(stream)) {
                    var packed = new ProductKernel(repacking.left(a), repacking.right(b), kernel.c(), null);
                    prepare(c.device(), packed, a.type(), finish, false).launch(stream);
                    return;
                } catch (OutOfDeviceMemoryException noRoomForCopies) {
                    // The factors can still be read where they are.
                }
            }
            launch = prepare(c.device(), kernel, a.type(), finish, slowLoads);
            RecentLaunches.keep(key, launch);
        } else {
            // The launch has views of its own, so it would not notice that one of these has been closed.
            a.address();
            b.address();
            c.address();
            if (!finish.isNothing()) {
                launch.set(FINISH_ARGUMENT, finish);
            }
        }
        launch.launch(stream);
    }

    private static Launch prepare(
            Device device, ProductKernel asked, ElementType factors, Finish finish, boolean slowLoads) {
        ProductKernel kernel = asked.c().isTransposed() ? asked.transposed() : asked;
        Matrix c = kernel.c();
        Tiling tiling = Tiling.of(device.info(), factors, c, slowLoads);
        if (tiling.tilesIn(c) >= Order.MAX_TILES) {
            throw new IllegalArgumentException(
                    "the batch has 2^30 tiles or more, which is the limit. Multiply it in parts");
        }
        var order = Order.of(
                c.planes(), Math.ceilDiv(c.rows(), tiling.rows()), Math.ceilDiv(c.columns(), tiling.columns()));
        Grid grid = Grid.blocks(tiling.persistent() ? device.info().multiprocessors() : order.tiles());
        return device.withConstant(1, tiling).kernel(ProductKernel::run).prepare(grid, kernel, order, finish);
    }

    private static void checkShapes(Buffer left, Buffer right, Buffer result, ProductKernel kernel) {
        long[] x = left.shape();
        long[] y = right.shape();
        long[] z = result.shape();
        boolean fits = x[x.length - 1] == y[y.length - 2]
                && x[x.length - 2] == z[z.length - 2]
                && y[y.length - 1] == z[z.length - 1];
        int planes = kernel.c().planes();
        if (!fits
                || (kernel.a().planes() != 1 && kernel.a().planes() != planes)
                || (kernel.b().planes() != 1 && kernel.b().planes() != planes)) {
            throw new IllegalArgumentException("cannot multiply " + Arrays.toString(x) + " by " + Arrays.toString(y)
                    + " into " + Arrays.toString(z) + ". The shapes must be [m, k], [k, n] and [m, n]"
                    + (fits
                            ? ", and a factor's batch must be the result's, or 1"
                            : ": reshape one, or use transposed()"));
        }
    }

    private static void checkTypes(ElementType left, ElementType right, ElementType result, Finish finish) {
        String problem = null;
        if (left != right || left == ElementType.I32) {
            problem = "The factors must be both f16, both bf16, both f32 or both i8";
        } else if (left.isFloat() && !result.isFloat()) {
            problem = "The result of floating-point factors must be f32, f16 or bf16";
        } else if (finish.onFloats() != null && !result.isFloat()) {
            problem = "For a result of integers, pass the function to multiplyInts";
        } else if (finish.onInts() != null && result.isFloat()) {
            problem = "For a floating-point result, pass the function to multiply";
        }
        if (problem != null) {
            throw new IllegalArgumentException(
                    "cannot multiply " + left + " by " + right + " into " + result + ". " + problem);
        }
    }

    private static void requireApart(Buffer result, Buffer... factors) {
        if (Overlaps.withItself(result)) {
            throw new IllegalArgumentException("the result " + result
                    + " has elements that share an address. Give it strides that keep them apart");
        }
        for (Buffer factor : factors) {
            if (Overlaps.between(result, factor)) {
                throw new IllegalArgumentException("the result " + result + " overlaps the factor " + factor
                        + ", which it would overwrite while that is read. Multiply into another buffer");
            }
        }
    }
}
