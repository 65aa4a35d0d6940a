package dev.kiln.cuda;

import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Natives;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.util.List;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUlinkState_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** Reaches the driver through the JavaCPP preset. No other class names the preset, whose jars may be absent. */
final class PresetBinding implements Binding {
    private static final ThreadLocal<LaunchPointers> LAUNCH_POINTERS = new ThreadLocal<>();

    private PresetBinding() {}

    /**
     * Loads the preset, unless that would print a warning.
     *
     * @throws KilnException or a {@link LinkageError} if it cannot be used
     */
    static Binding load() throws IOException {
        for (Module module : List.of(Loader.class.getModule(), cudart.class.getModule())) {
            if (module.isNamed() && !module.isNativeAccessEnabled()) {
                throw new KilnException("--enable-native-access does not list " + module.getName());
            }
        }
        String javacpp = Loader.getVersion();
        String preset = Loader.getVersion("org.bytedeco", "cuda", cudart.class);
        if (javacpp == null || preset == null || !preset.endsWith("-" + javacpp)) {
            throw new KilnException("its version, " + preset + ", is not for JavaCPP " + javacpp);
        }
        // A preset's library initialises Pointer while it holds JavaCPP's lock, and Pointer's initialiser wants that
        // lock. So Pointer goes first: otherwise this deadlocks with a thread that is loading LLVM.
        Loader.load(Pointer.class);
        Loader.load(cudart.class);
        return new PresetBinding();
    }

    @Override
    public long call(Call call, long... a) {
        return switch (call) {
            case ERROR_NAME -> cudart.cuGetErrorName((int) a[0], pointers(a[1]));
            case ERROR_TEXT -> cudart.cuGetErrorString((int) a[0], pointers(a[1]));
            case GET_CURRENT -> {
                var context = new CUctx_st();
                yield created(cudart.cuCtxGetCurrent(context), context, a[0]);
            }
            case SET_CURRENT -> cudart.cuCtxSetCurrent(new CUctx_st(at(a[0])));
            case EXCHANGE_CAPTURE_MODE -> cudart.cuThreadExchangeStreamCaptureMode(ints(a[0]));

            case MEMORY_INFO -> cudart.cuMemGetInfo(sizes(a[0]), sizes(a[1]));
            case ALLOCATE -> cudart.cuMemAlloc(longs(a[0]), a[1]);
            case FREE -> cudart.cuMemFree(a[0]);
            case ALLOCATE_PINNED -> cudart.cuMemHostAlloc(pointers(a[0]), a[1], (int) a[2]);
            case MAP_PINNED -> cudart.cuMemHostGetDevicePointer(longs(a[0]), at(a[1]), (int) a[2]);
            case FREE_PINNED -> cudart.cuMemFreeHost(at(a[0]));
            case COPY_TO_DEVICE -> cudart.cuMemcpyHtoDAsync(a[0], at(a[1]), a[2], stream(a[3]));
            case COPY_TO_HOST -> cudart.cuMemcpyDtoHAsync(at(a[0]), a[1], a[2], stream(a[3]));
            case COPY_ON_DEVICE -> cudart.cuMemcpyDtoDAsync(a[0], a[1], a[2], stream(a[3]));
            case FILL_8 -> cudart.cuMemsetD8Async(a[0], (byte) a[1], a[2], stream(a[3]));
            case FILL_16 -> cudart.cuMemsetD16Async(a[0], (short) a[1], a[2], stream(a[3]));
            case FILL_32 -> cudart.cuMemsetD32Async(a[0], (int) a[1], a[2], stream(a[3]));

            case STREAM_CREATE -> {
                var stream = new CUstream_st();
                yield created(cudart.cuStreamCreate(stream, (int) a[1]), stream, a[0]);
            }
            case STREAM_DESTROY -> cudart.cuStreamDestroy(stream(a[0]));
            case STREAM_SYNCHRONIZE -> cudart.cuStreamSynchronize(stream(a[0]));
            case STREAM_WAIT -> cudart.cuStreamWaitEvent(stream(a[0]), event(a[1]), (int) a[2]);
            case STREAM_IS_CAPTURING -> cudart.cuStreamIsCapturing(stream(a[0]), ints(a[1]));
            case EVENT_CREATE -> {
                var event = new CUevent_st();
                yield created(cudart.cuEventCreate(event, (int) a[1]), event, a[0]);
            }
            case EVENT_DESTROY -> cudart.cuEventDestroy(event(a[0]));
            case EVENT_RECORD -> cudart.cuEventRecord(event(a[0]), stream(a[1]));
            case EVENT_QUERY -> cudart.cuEventQuery(event(a[0]));
            case EVENT_SYNCHRONIZE -> cudart.cuEventSynchronize(event(a[0]));
            case EVENT_ELAPSED -> cudart.cuEventElapsedTime(new FloatPointer(at(a[0])), event(a[1]), event(a[2]));

            case MODULE_LOAD -> {
                var module = new CUmod_st();
                int code = cudart.cuModuleLoadDataEx(module, at(a[1]), (int) a[2], ints(a[3]), pointers(a[4]));
                yield created(code, module, a[0]);
            }
            case MODULE_UNLOAD -> cudart.cuModuleUnload(module(a[0]));
            case MODULE_FUNCTION -> {
                var function = new CUfunc_st();
                yield created(cudart.cuModuleGetFunction(function, module(a[1]), text(a[2])), function, a[0]);
            }
            case MODULE_GLOBAL -> cudart.cuModuleGetGlobal(longs(a[0]), sizes(a[1]), module(a[2]), text(a[3]));
            case FUNCTION_ATTRIBUTE -> cudart.cuFuncGetAttribute(ints(a[0]), (int) a[1], function(a[2]));
            case SET_FUNCTION_ATTRIBUTE -> cudart.cuFuncSetAttribute(function(a[0]), (int) a[1], (int) a[2]);
            case OCCUPANCY ->
                cudart.cuOccupancyMaxPotentialBlockSize(ints(a[0]), ints(a[1]), function(a[2]), null, a[4], (int) a[5]);

            case LINK_CREATE -> {
                var link = new CUlinkState_st();
                yield created(cudart.cuLinkCreate((int) a[0], ints(a[1]), pointers(a[2]), link), link, a[3]);
            }
            case LINK_ADD ->
                cudart.cuLinkAddData(
                        link(a[0]), (int) a[1], at(a[2]), a[3], text(a[4]), (int) a[5], ints(a[6]), pointers(a[7]));
            case LINK_COMPLETE -> cudart.cuLinkComplete(link(a[0]), pointers(a[1]), sizes(a[2]));
            case LINK_DESTROY -> cudart.cuLinkDestroy(link(a[0]));

            default -> throw new IllegalArgumentException(call + " is not a call on an open device");
        };
    }

    @Override
    public int launch(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra) {
        LaunchPointers reused = LAUNCH_POINTERS.get();
        if (reused == null) {
            reused = new LaunchPointers();
            LAUNCH_POINTERS.set(reused);
        }
        return cudart.cuLaunchKernel(
                reused.function.at(function),
                gridX,
                gridY,
                gridZ,
                blockX,
                blockY,
                blockZ,
                sharedBytes,
                reused.stream.at(stream),
                parameters == 0 ? null : reused.parameters.at(parameters),
                extra == 0 ? null : reused.extra.at(extra));
    }

    /** The preset returns a new handle in the Java object; the C function would have stored it. */
    private static int created(int code, Pointer handle, long result) {
        Natives.store(result, handle.address());
        return code;
    }

    private static Pointer at(long address) {
        return new Address().at(address);
    }

    private static PointerPointer<Pointer> pointers(long address) {
        return new Address().at(address);
    }

    private static BytePointer text(long address) {
        return new BytePointer(at(address));
    }

    private static IntPointer ints(long address) {
        return new IntPointer(at(address));
    }

    private static LongPointer longs(long address) {
        return new LongPointer(at(address));
    }

    private static SizeTPointer sizes(long address) {
        return new SizeTPointer(at(address));
    }

    private static CUstream_st stream(long handle) {
        return new CUstream_st(at(handle));
    }

    private static CUevent_st event(long handle) {
        return new CUevent_st(at(handle));
    }

    private static CUmod_st module(long handle) {
        return new CUmod_st(at(handle));
    }

    private static CUfunc_st function(long handle) {
        return new CUfunc_st(at(handle));
    }

    private static CUlinkState_st link(long handle) {
        return new CUlinkState_st(at(handle));
    }

    /** One thread's pointers for the launch call. Only a subclass can set a pointer's address. */
    private static final class LaunchPointers {
        final FunctionHandle function = new FunctionHandle();
        final StreamHandle stream = new StreamHandle();
        final Address parameters = new Address();
        final Address extra = new Address();
    }

    private static final class Address extends PointerPointer<Pointer> {
        Address at(long value) {
            address = value;
            return this;
        }
    }

    private static final class FunctionHandle extends CUfunc_st {
        FunctionHandle at(long value) {
            address = value;
            return this;
        }
    }

    private static final class StreamHandle extends CUstream_st {
        StreamHandle at(long value) {
            address = value;
            return this;
        }
    }
}
