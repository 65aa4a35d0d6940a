package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.target.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Makes descriptors for TMA. The limits are checked here because the driver says only "invalid argument". */
final class TensorMaps {
    static final int LEAST_CAPABILITY = 90;

    private static final int BYTES = 128;
    private static final int MAX_RANK = 5;
    private static final int MAX_TILE = 256;
    private static final int ALIGNMENT = 16;
    private static final long MAX_SIZE = 1L << 32;
    private static final long STRIDE_LIMIT = 1L << 40;

    private static final Map<ElementType, Integer> TYPES = Map.of(
            ElementType.I1, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_UINT8,
            ElementType.I8, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_UINT8,
            ElementType.I16, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_UINT16,
            ElementType.I32, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_INT32,
            ElementType.I64, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_INT64,
            ElementType.F16, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            ElementType.BF16, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
            ElementType.F32, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
            ElementType.F64, CudaHeader.CU_TENSOR_MAP_DATA_TYPE_FLOAT64);

    private static final Map<Integer, Integer> SWIZZLES = Map.of(
            0, CudaHeader.CU_TENSOR_MAP_SWIZZLE_NONE,
            32, CudaHeader.CU_TENSOR_MAP_SWIZZLE_32B,
            64, CudaHeader.CU_TENSOR_MAP_SWIZZLE_64B,
            128, CudaHeader.CU_TENSOR_MAP_SWIZZLE_128B);

    private TensorMaps() {}

    static byte[] encode(
            Calls calls, long address, ElementType type, long[] sizes, long[] strides, int[] tile, int swizzleBytes) {
        check(address, type, sizes, strides, tile, swizzleBytes);
        int rank = sizes.length;
        try (var arena = Arena.ofConfined()) {
            MemorySegment map = arena.allocate(BYTES, BYTES);
            MemorySegment dimensions = arena.allocate(JAVA_LONG, rank);
            MemorySegment strideBytes = arena.allocate(JAVA_LONG, rank);
            MemorySegment box = arena.allocate(JAVA_INT, rank);
            MemorySegment steps = arena.allocate(JAVA_INT, rank);
            // The driver counts from the innermost dimension, and takes no stride for that one.
            for (int inner = 0, outer = rank - 1; inner < rank; inner++, outer--) {
                dimensions.setAtIndex(JAVA_LONG, inner, sizes[outer]);
                strideBytes.setAtIndex(JAVA_LONG, inner, outer == 0 ? 0 : strides[outer - 1] * type.size());
                box.setAtIndex(JAVA_INT, inner, tile[outer]);
                steps.setAtIndex(JAVA_INT, inner, 1);
            }
            calls.run(
                    Call.ENCODE_TENSOR_MAP,
                    map.address(),
                    code(TYPES, type, "elements of " + type),
                    rank,
                    address,
                    dimensions.address(),
                    strideBytes.address(),
                    box.address(),
                    steps.address(),
                    CudaHeader.CU_TENSOR_MAP_INTERLEAVE_NONE,
                    code(SWIZZLES, swizzleBytes, "a swizzle of " + swizzleBytes + " bytes"),
                    CudaHeader.CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                    CudaHeader.CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
            return map.toArray(JAVA_BYTE);
        }
    }

    private static void check(long address, ElementType type, long[] sizes, long[] strides, int[] tile, int swizzle) {
        int last = sizes.length - 1;
        require(sizes.length <= MAX_RANK, "there may be at most " + MAX_RANK + " dimensions. Use buffer.reshape(...)");
        require(address % ALIGNMENT == 0, "the first element must be aligned to 16 bytes. Start the view elsewhere");
        for (int d = 0; d <= last; d++) {
            require(sizes[d] <= MAX_SIZE, "a dimension may have at most 2^32 elements. Use buffer.reshape(...)");
            require(tile[d] <= MAX_TILE, "a tile may have at most " + MAX_TILE + " elements in each dimension");
            require(
                    d == last || (strides[d] < STRIDE_LIMIT / type.size() && strides[d] * type.size() % ALIGNMENT == 0),
                    "the stride of dimension " + d + " must be a multiple of 16 bytes, below 2^40."
                            + " Pad the rows, and map a strided view");
        }
        int row = tile[last] * type.size();
        require(row % ALIGNMENT == 0, "a tile's row must be a multiple of 16 bytes, and it has " + row);
        require(
                swizzle == 0 || row <= swizzle,
                "a tile's row must fit in the swizzle's " + swizzle + " bytes, and it has " + row);
    }

    private static <K> int code(Map<K, Integer> codes, K key, String what) {
        Integer code = codes.get(key);
        if (code == null) {
            throw new IllegalArgumentException("a tensor map cannot have " + what);
        }
        return code;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
