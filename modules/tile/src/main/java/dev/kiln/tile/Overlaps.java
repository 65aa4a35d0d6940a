package dev.kiln.tile;

import dev.kiln.runtime.Buffer;

/** Tells whether strided buffers may share memory. Where their strides interleave in no simple way, they are taken to. */
final class Overlaps {
    private Overlaps() {}

    /** Elements are apart if each stride clears all that the smaller ones reach. */
    static boolean withItself(Buffer buffer) {
        long[] sizes = buffer.shape();
        long[] strides = buffer.strides();
        for (int d = 0; d < sizes.length && buffer.length() > 0; d++) {
            long reach = 0;
            for (int other = 0; other < sizes.length; other++) {
                boolean inside = other != d && Math.abs(strides[other]) <= Math.abs(strides[d]);
                reach += inside ? (sizes[other] - 1) * Math.abs(strides[other]) : 0;
            }
            if (sizes[d] > 1 && Math.abs(strides[d]) <= reach) {
                return true;
            }
        }
        return false;
    }

    static boolean between(Buffer one, Buffer other) {
        Buffer x = one.span();
        Buffer y = other.span();
        long distance = y.address() - x.address();
        if (one.length() == 0 || other.length() == 0 || distance >= x.byteSize() || -distance >= y.byteSize()) {
            return false;
        }
        // Windows side by side in one matrix take different parts of each of its rows.
        for (long stride : one.strides()) {
            long period = Math.abs(stride) * one.type().size();
            long gap = period == 0 ? 0 : Math.floorMod(distance, period);
            if (period > 0 && bytesWithin(one, period) <= gap && gap + bytesWithin(other, period) <= period) {
                return false;
            }
        }
        return true;
    }

    /** Returns how far a buffer reaches along the dimensions whose strides are no multiples of a period. */
    private static long bytesWithin(Buffer buffer, long period) {
        long[] sizes = buffer.shape();
        long[] strides = buffer.strides();
        long bytes = buffer.type().size();
        for (int d = 0; d < sizes.length; d++) {
            long stride = Math.abs(strides[d]) * buffer.type().size();
            bytes += stride % period == 0 ? 0 : (sizes[d] - 1) * stride;
        }
        return bytes;
    }
}
