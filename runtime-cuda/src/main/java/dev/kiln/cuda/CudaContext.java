package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.object.nvidia.Compatibility;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.NativeContext;
import dev.kiln.runtime.spi.DeviceGraph;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KilnException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalDouble;

/** One NVIDIA GPU, in its primary context. */
final class CudaContext extends NativeContext {
    private static final int SHARED_BYTES_WITHOUT_ASKING = 48 * 1024;

    /** Older ones have another struct for a kernel's node. */
    private static final int OLDEST_DRIVER_FOR_GRAPHS = 12_000;

    private final DeviceInfo device;
    private final int driverVersion;

    CudaContext(Calls calls, DeviceInfo device, int driverVersion) {
        super(calls, CudaHeader.CU_LAUNCH_PARAM_END);
        this.device = device;
        this.driverVersion = driverVersion;
    }

    /** Ranking has checked every byte. */
    @Override
    protected byte[] image(GpuObject object) {
        return object.bytes();
    }

    @Override
    protected long load(GpuObject object, MemorySegment image) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment module = arena.allocate(JAVA_LONG);
            var options = JitOptions.forLoading(arena, object);
            int code = load(module, image, options);
            if (object.format() == Format.FATBIN && isUnreadable(code)) {
                // An older driver cannot read a newer toolkit's cubin, but can compile the PTX beside it.
                Ptx ptx = Compatibility.bestPtx(object, CudaDevices.capability(device), driverVersion)
                        .orElse(null);
                if (ptx != null) {
                    options = JitOptions.forLoading(arena, object);
                    code = load(module, arena.allocateFrom(new String(ptx.bytes(), US_ASCII)), options);
                }
            }
            if (code != Codes.SUCCESS) {
                String detail = "It was loading " + object + " on " + device + ", whose driver is for CUDA "
                        + Cuda.versionText(driverVersion);
                throw calls.failure(Call.MODULE_LOAD, code, (detail + "\n" + options.errors()).strip());
            }
            return module.get(JAVA_LONG, 0);
        }
    }

    private int load(MemorySegment module, MemorySegment image, JitOptions options) {
        return calls.attempt(
                Call.MODULE_LOAD, module.address(), image.address(), options.count(), options.keys(), options.values());
    }

    private static boolean isUnreadable(int code) {
        return code == CudaHeader.CUDA_ERROR_INVALID_IMAGE
                || code == CudaHeader.CUDA_ERROR_NO_BINARY_FOR_GPU
                || code == CudaHeader.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    }

    @Override
    public OptionalDouble occupancy(long function, int blockThreads, int sharedBytes) {
        int attribute = CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR;
        return residentShare(device, attribute, function, blockThreads, sharedBytes);
    }

    @Override
    protected void bestBlockSize(long gridSize, long blockSize, long function, int sharedBytes) {
        allowSharedBytes(function, sharedBytes);
        calls.run(Call.OCCUPANCY, gridSize, blockSize, function, 0, sharedBytes, 0);
    }

    @Override
    public byte[] encodeTensorMap(
            long address, ElementType type, long[] sizes, long[] strides, int[] tile, int swizzleBytes) {
        if (CudaDevices.capability(device) < TensorMaps.LEAST_CAPABILITY) {
            throw new KilnException(device + " has no tensor maps, which came with sm_90. Pass the buffer itself");
        }
        return TensorMaps.encode(calls, address, type, sizes, strides, tile, swizzleBytes);
    }

    @Override
    public Optional<DeviceGraph> createGraph() {
        return driverVersion < OLDEST_DRIVER_FOR_GRAPHS ? Optional.empty() : Optional.of(new CudaGraph(this));
    }

    /** The attribute is only a limit. Setting the most at once means that no thread ever lowers another's. */
    @Override
    public void allowSharedBytes(long function, int sharedBytes) {
        int fixed = sharedBytes == 0 ? 0 : staticSharedBytes(function);
        if ((long) fixed + sharedBytes > SHARED_BYTES_WITHOUT_ASKING) {
            calls.run(
                    Call.SET_FUNCTION_ATTRIBUTE,
                    function,
                    CudaHeader.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                    device.maxSharedBytes() - fixed);
        }
    }
}
