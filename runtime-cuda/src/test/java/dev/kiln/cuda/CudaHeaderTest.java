package dev.kiln.cuda;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.ForeignBinding;
import dev.kiln.testing.CHeader;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what is bound with NVIDIA's own header and stub library. */
class CudaHeaderTest {
    @TempDir
    Path folder;

    @Test
    void everyConstantIsTheHeaders() throws Exception {
        Map<String, Long> ours = CHeader.constantsOf(CudaHeader.class);
        Map<String, String> expressions = new HashMap<>(Map.ofEntries(
                entry("SUCCESS", "CUDA_SUCCESS"),
                entry("OUT_OF_MEMORY", "CUDA_ERROR_OUT_OF_MEMORY"),
                entry("DEINITIALIZED", "CUDA_ERROR_DEINITIALIZED"),
                entry("NO_DEVICE", "CUDA_ERROR_NO_DEVICE"),
                entry("NOT_FOUND", "CUDA_ERROR_NOT_FOUND"),
                entry("NOT_READY", "CUDA_ERROR_NOT_READY"),
                entry("CAPTURE_IMPLICIT", "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT"),
                entry("CAPTURE_MODE_RELAXED", "CU_STREAM_CAPTURE_MODE_RELAXED"),
                entry("CAPTURE_STATUS_NONE", "CU_STREAM_CAPTURE_STATUS_NONE"),
                entry("STREAM_PER_THREAD", "CU_STREAM_PER_THREAD"),
                entry("STREAM_NON_BLOCKING", "CU_STREAM_NON_BLOCKING"),
                entry("EVENT_DISABLE_TIMING", "CU_EVENT_DISABLE_TIMING"),
                entry("PINNED_PORTABLE", "CU_MEMHOSTALLOC_PORTABLE"),
                entry("PINNED_MAPPED", "CU_MEMHOSTALLOC_DEVICEMAP"),
                entry("FUNCTION_MAX_THREADS", "CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK"),
                entry("FUNCTION_SHARED_BYTES", "CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES"),
                entry("LAUNCH_BUFFER_POINTER", "CU_LAUNCH_PARAM_BUFFER_POINTER"),
                entry("LAUNCH_BUFFER_SIZE", "CU_LAUNCH_PARAM_BUFFER_SIZE")));
        ours.keySet().forEach(name -> expressions.put(name, name));
        ours.putAll(CHeader.constantsOf(Codes.class));

        assertThat(ours).isEqualTo(CHeader.cuda().evaluate(expressions, folder));
    }

    @Test
    void eachSymbolIsTheOneThatTheHeaderWouldLink() throws Exception {
        var expressions = new HashMap<String, String>();
        for (Call call : Call.values()) {
            List<String> symbols = CudaDialect.INSTANCE.symbols(call);
            if (!symbols.isEmpty()) {
                String symbol = symbols.getFirst();
                // The header renames a function by macro; __STRING sees the name only after one more expansion.
                String linked = "({\n#define LINKED(name) __STRING(name)\nLINKED("
                        + CudaFunction.of(call).name() + "); })";
                expressions.put(symbol, "__builtin_strcmp(" + linked + ", \"" + symbol + "\")");
            }
        }

        assertThat(CHeader.cuda().evaluate(expressions, folder))
                .hasSameSizeAs(expressions)
                .allSatisfy((symbol, difference) ->
                        assertThat(difference).as(symbol).isZero());
    }

    /** The preset is generated from the header, so this also checks each declaration's types. */
    @Test
    void thePresetHasEachFunctionAsItIsDeclared() {
        assertThat(Stream.of(Call.values()).map(CudaFunction::of).filter(Objects::nonNull))
                .hasSizeGreaterThan(40)
                .allSatisfy(function -> assertThatNoException().isThrownBy(() -> new PresetFunction(function)));
        assertThatThrownBy(() -> new PresetFunction(new CudaFunction(List.of("cuInit"), List.of(CType.LONG))))
                .hasMessageContaining("has no cuInit[LONG]");
    }

    @Test
    void theStubIsToldApartFromNoGpu() throws Exception {
        Files.copy(stub(), folder.resolve("libcuda.so.1"));

        Run run = Run.java(Map.of("LD_LIBRARY_PATH", folder.toString()), Inspect.class);

        assertThat(run.output()).contains("devices []", "is the toolkit's stub", "error 34", "missing []");
        assertThat(run.err()).isEmpty();
    }

    private static Path stub() {
        Path conda = Needs.cudaToolkit().resolve("targets/x86_64-linux/lib/stubs/libcuda.so");
        return Files.exists(conda) ? conda : Needs.cudaToolkit().resolve("lib64/stubs/libcuda.so");
    }

    static final class Inspect {
        private Inspect() {}

        public static void main(String[] arguments) {
            var discovery = new CudaDriver().discover();
            System.out.println("devices " + discovery.devices() + " " + discovery.reason());
            var library =
                    ForeignBinding.load(CudaProbe.LIBRARY, CudaDialect.INSTANCE).orElseThrow();
            System.out.println("missing "
                    + List.of(Call.values()).stream()
                            .filter(call -> !CudaDialect.INSTANCE.symbols(call).isEmpty() && !library.has(call))
                            .toList());
        }
    }
}
