package dev.kiln.hip;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.testing.CHeader;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what is bound with AMD's own header and libraries, on a machine with no AMD GPU. */
class RealHipTest {
    @TempDir
    Path folder;

    @Test
    void everyConstantAndOffsetIsTheHeaders() throws Exception {
        Map<String, Long> ours = CHeader.constantsOf(HipHeader.class);
        Map<String, String> expressions = new HashMap<>(Map.ofEntries(
                entry("SUCCESS", "hipSuccess"),
                entry("OUT_OF_MEMORY", "hipErrorOutOfMemory"),
                entry("DEINITIALIZED", "hipErrorDeinitialized"),
                entry("NO_DEVICE", "hipErrorNoDevice"),
                entry("NOT_FOUND", "hipErrorNotFound"),
                entry("NOT_READY", "hipErrorNotReady"),
                entry("CAPTURE_IMPLICIT", "hipErrorStreamCaptureImplicit"),
                entry("CAPTURE_MODE_RELAXED", "hipStreamCaptureModeRelaxed"),
                entry("CAPTURE_STATUS_NONE", "hipStreamCaptureStatusNone"),
                entry("STREAM_PER_THREAD", "hipStreamPerThread"),
                entry("STREAM_NON_BLOCKING", "hipStreamNonBlocking"),
                entry("EVENT_DISABLE_TIMING", "hipEventDisableTiming"),
                entry("PINNED_PORTABLE", "hipHostMallocPortable"),
                entry("PINNED_MAPPED", "hipHostMallocMapped"),
                entry("FUNCTION_MAX_THREADS", "HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK"),
                entry("FUNCTION_SHARED_BYTES", "HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES"),
                entry("LAUNCH_BUFFER_POINTER", "HIP_LAUNCH_PARAM_BUFFER_POINTER"),
                entry("LAUNCH_BUFFER_SIZE", "HIP_LAUNCH_PARAM_BUFFER_SIZE"),
                entry("HIP_LAUNCH_PARAM_END", "HIP_LAUNCH_PARAM_END"),
                entry("HIP_ERROR_ECC_NOT_CORRECTABLE", "hipErrorECCNotCorrectable"),
                entry("PROPERTIES_BYTES", "sizeof(hipDeviceProp_t)"),
                entry("PROPERTIES_ARCH_NAME_OFFSET", "offsetof(hipDeviceProp_t, gcnArchName)")));
        ours.keySet().forEach(name -> expressions.putIfAbsent(name, camelCase(name)));
        ours.putAll(CHeader.constantsOf(Codes.class));

        assertThat(ours).isEqualTo(CHeader.hip().evaluate(expressions, folder));
    }

    @Test
    void theSystemsLibraryHasEverySymbolAndNoDevice() {
        assumeTrue(Files.exists(Path.of("/usr/include/hip")), "needs libamdhip64-dev; .ci/run installs it");

        assertThat(inspect("")).contains("HIP runtime: libamdhip64.so.");
    }

    @Test
    void aToolkitsLibraryHasEverySymbolAndNoDevice() {
        Path rocm = Needs.rocmToolkit();

        assertThat(inspect(rocm.toString())).contains("HIP runtime: " + rocm + "/lib/libamdhip64.so.");
    }

    private static String inspect(String toolkits) {
        Run run = Run.java(Map.of("KILN_TOOLKITS", toolkits, "HIP_VISIBLE_DEVICES", "-1"), Inspect.class);
        assertThat(run.err()).isEmpty();
        assertThat(run.output().lines())
                .contains("devices [], unusable false", "missing []", "hipMalloc failed with error 4242")
                .anyMatch(line -> line.startsWith("hipMalloc failed with error 2 (hipErrorOutOfMemory)"));
        return run.out();
    }

    private static String camelCase(String name) {
        return Pattern.compile("_(.)")
                .matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    static final class Inspect {
        private Inspect() {}

        public static void main(String[] arguments) {
            var driver = new HipDriver();
            var discovery = driver.discover();
            System.out.println("devices " + discovery.devices() + ", unusable " + discovery.isUnusable());
            driver.diagnose().forEach(System.out::println);
            var library = HipLibrary.load().orElseThrow();
            System.out.println("missing "
                    + List.of(Call.values()).stream()
                            .filter(call -> !HipDialect.INSTANCE.symbols(call).isEmpty() && !library.has(call))
                            .toList());
            var calls = new Calls(library, HipDialect.INSTANCE);
            System.out.println(calls.describe(Call.ALLOCATE, Codes.OUT_OF_MEMORY));
            System.out.println(calls.describe(Call.ALLOCATE, 4242));
        }
    }
}
