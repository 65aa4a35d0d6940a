package dev.kiln.cuda;

import dev.kiln.cuda.PresetFunction.Address;
import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;

/**
 * Reaches the driver through the JavaCPP preset. Its jars may be absent, so only this class and {@link PresetFunction}
 * name it.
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
        Map<Call, PresetFunction> functions = new EnumMap<>(Call.class);
        for (Call call : Call.values()) {
            CudaFunction function = CudaFunction.of(call);
            if (function != null) {
                functions.put(call, new PresetFunction(function));
            }
        }
        return functions;
    }

    @Override
    public long call(Call call, long... arguments) {
        return Objects.requireNonNull(functions.get(call), call.name()).call(arguments);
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

    /** One thread's pointers for the launch call. Only a subclass can set a pointer's address. */
    private static final class LaunchPointers {
        final FunctionHandle function = new FunctionHandle();
        final StreamHandle stream = new StreamHandle();
        final Address parameters = new Address();
        final Address extra = new Address();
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
