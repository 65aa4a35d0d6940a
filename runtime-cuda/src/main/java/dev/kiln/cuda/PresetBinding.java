package dev.kiln.cuda;

import dev.kiln.cuda.PresetFunction.Address;
import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Natives;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;

/**
 * Reaches the driver through the JavaCPP preset. Its jars may be absent, so only the classes named after it
 * use it.
 */
final class PresetBinding implements Binding {
    private static final ThreadLocal<LaunchPointers> LAUNCH_POINTERS = new ThreadLocal<>();

    private final Map<Call, PresetFunction> functions;

    private PresetBinding(Map<Call, PresetFunction> functions) {
        this.functions = functions;
    }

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
        // Linking every function takes a fraction of the time that the library takes to load, so it goes on meanwhile.
        var functions = CompletableFuture.supplyAsync(
                PresetBinding::linkAll, Thread.ofPlatform().daemon().name("kiln-cuda-link")::start);
        // A preset's library initialises Pointer while it holds JavaCPP's lock, and Pointer's initialiser wants that
        // lock. So Pointer goes first: otherwise this deadlocks with a thread that is loading LLVM.
        Loader.load(Pointer.class);
        Loader.load(cudart.class);
        return new PresetBinding(functions.join());
    }

    private static Map<Call, PresetFunction> linkAll() {
        Map<Call, PresetFunction> functions = new ConcurrentHashMap<>();
        for (Call call : Call.values()) {
            CudaFunction function = CudaFunction.of(call);
            // Most programs have no graph, so those functions wait for their first call.
            if (function != null && !call.name().startsWith("GRAPH_")) {
                functions.put(call, new PresetFunction(function));
            }
        }
        return functions;
    }

    @Override
    public long call(Call call, long... arguments) {
        // A graph's replay makes the first four, and must allocate nothing.
        return switch (call) {
            case GET_CURRENT -> getCurrent(arguments[0]);
            case SET_CURRENT -> cudart.cuCtxSetCurrent(launchPointers().context.at(arguments[0]));
            case GRAPH_LAUNCH -> PresetReplay.launch(arguments[0], arguments[1]);
            case GRAPH_SET_LAUNCH -> PresetReplay.setLaunch(arguments[0], arguments[1], arguments[2]);
            default -> linked(call).call(arguments);
        };
    }

    private static int getCurrent(long result) {
        ContextHandle context = launchPointers().context.at(0);
        int code = cudart.cuCtxGetCurrent(context);
        Natives.store(result, context.address());
        return code;
    }

    private PresetFunction linked(Call call) {
        PresetFunction function = functions.get(call);
        if (function == null) {
            function = new PresetFunction(Objects.requireNonNull(CudaFunction.of(call), call.name()));
            functions.put(call, function);
        }
        return function;
    }

    /** Calls the preset directly and with reused pointers, because a launch must allocate nothing. */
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
        LaunchPointers reused = launchPointers();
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

    private static LaunchPointers launchPointers() {
        LaunchPointers reused = LAUNCH_POINTERS.get();
        if (reused == null) {
            reused = new LaunchPointers();
            LAUNCH_POINTERS.set(reused);
        }
        return reused;
    }

    /** One thread's pointers for the direct calls. Only a subclass can set a pointer's address. */
    private static final class LaunchPointers {
        final ContextHandle context = new ContextHandle();
        final FunctionHandle function = new FunctionHandle();
        final StreamHandle stream = new StreamHandle();
        final Address parameters = new Address();
        final Address extra = new Address();
    }

    private static final class ContextHandle extends CUctx_st {
        ContextHandle at(long value) {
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

    static final class StreamHandle extends CUstream_st {
        StreamHandle at(long value) {
            address = value;
            return this;
        }
    }
}
