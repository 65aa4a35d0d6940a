package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.object.nvidia.PtxVersions;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.Natives;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Assembler;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Assembles PTX with the driver's JIT, in device 0's primary context, for machines that have a GPU and no toolkit. */
public final class DriverAssembler implements Assembler {
    private static final String SUBJECT = "driver JIT";
    private static final List<String> SYSTEM_FOLDERS = List.of(
            "/usr/lib/x86_64-linux-gnu",
            "/usr/lib/aarch64-linux-gnu",
            "/usr/lib64",
            "/usr/lib",
            "/usr/lib/wsl/lib",
            "C:/Windows/System32");

    /** For {@link java.util.ServiceLoader}. */
    public DriverAssembler() {}

    @Override
    public String id() {
        return "driver";
    }

    @Override
    public String targetId() {
        return Architecture.TARGET;
    }

    @Override
    public Finding locate(CompileOptions options) {
        Finding driver = CudaProbe.get().finding();
        return driver.isFound()
                ? Finding.found(SUBJECT, driver.detail())
                : Finding.missing(SUBJECT, driver.detail(), driver.remedy().orElseThrow());
    }

    /** Only loading would tell which copy the system's loader takes, so every one in its reach counts. */
    @Override
    public String fingerprint(CompileOptions options) {
        var fingerprint = new StringBuilder(Fingerprints.ofCode(DriverAssembler.class));
        List<Path> folders = new ArrayList<>(Platform.pathList(System.getenv().getOrDefault("LD_LIBRARY_PATH", "")));
        for (String folder : SYSTEM_FOLDERS) {
            folders.add(Path.of(folder));
        }
        for (Path folder : folders) {
            Path library = folder.resolve(CudaProbe.LIBRARY);
            if (Files.exists(library)) {
                fingerprint.append(' ').append(Fingerprints.ofFile(library));
            }
        }
        return fingerprint.toString();
    }

    @Override
    public Serialized assemble(byte[] assembly, TargetAttribute attribute, CompileOptions options) {
        try (var arena = Arena.ofConfined()) {
            var jit = new JitOptions(arena, OptionalInt.of(attribute.optLevel().orElse(options.optLevel())));
            jit.set(CudaHeader.CU_JIT_TARGET, jitTarget(attribute));
            if (options.lineInfo()) {
                jit.set(CudaHeader.CU_JIT_GENERATE_LINE_INFO, 1);
            }
            List<String> arguments = new ArrayList<>(options.toolOptions());
            arguments.addAll(attribute.values(CudaToolkits.PTXAS_OPTIONS));
            boolean verbose = JitArguments.apply(arguments, jit);
            byte[] cubin = link(assembly, attribute, jit, arena);
            return Serialized.of(Format.BINARY, cubin).withWarnings(warnings(jit, verbose));
        }
    }

    private static byte[] link(byte[] assembly, TargetAttribute attribute, JitOptions jit, Arena arena) {
        MemorySegment text = arena.allocate(assembly.length + 1L);
        MemorySegment.copy(assembly, 0, text, JAVA_BYTE, 0, assembly.length);
        MemorySegment result = arena.allocate(JAVA_LONG);
        MemorySegment size = arena.allocate(JAVA_LONG);
        long name = arena.allocateFrom("kernel.ptx").address();
        try {
            Calls calls = CudaProbe.get().require().on(0);
            calls.run(Call.LINK_CREATE, jit.count(), jit.keys(), jit.values(), result.address());
            long link = result.get(JAVA_LONG, 0);
            try {
                int code = calls.attempt(
                        Call.LINK_ADD,
                        link,
                        CudaHeader.CU_JIT_INPUT_PTX,
                        text.address(),
                        text.byteSize(),
                        name,
                        0,
                        0,
                        0);
                if (code != Codes.SUCCESS) {
                    throw calls.failure(Call.LINK_ADD, code, versionAdvice(assembly));
                }
                calls.run(Call.LINK_COMPLETE, link, result.address(), size.address());
                return Natives.bytes(result.get(JAVA_LONG, 0), size.get(JAVA_LONG, 0));
            } finally {
                calls.release(Call.LINK_DESTROY, link);
            }
        } catch (KilnException e) {
            String message = "the driver's JIT could not assemble for " + attribute.chip() + ": " + e.getMessage();
            throw new CompileException((message + "\n" + jit.errors()).strip(), e);
        }
    }

    private static int jitTarget(TargetAttribute attribute) {
        Architecture chip = Architecture.parse(attribute.chip()).orElse(null);
        if (chip == null) {
            throw new CompileException("'" + attribute.chip() + "' is not an NVIDIA architecture such as sm_90");
        }
        int base = switch (chip.suffix()) {
            case "a" -> CudaHeader.CU_COMPUTE_ACCELERATED_TARGET_BASE;
            case "f" -> CudaHeader.CU_COMPUTE_FAMILY_TARGET_BASE;
            default -> 0;
        };
        return base + chip.number();
    }

    private static String versionAdvice(byte[] assembly) {
        int driver = CudaProbe.get().require().version();
        int newest = PtxVersions.newestFor(driver);
        int version = Ptx.parse(assembly, "the PTX").version();
        return version <= newest
                ? ""
                : "The PTX has version " + PtxVersions.text(version) + ", and this driver (CUDA "
                        + Cuda.versionText(driver) + ") reads up to " + PtxVersions.text(newest)
                        + ": update the driver";
    }

    private static List<Diagnostic> warnings(JitOptions jit, boolean verbose) {
        List<Diagnostic> warnings = new ArrayList<>();
        for (String line : (jit.errors() + "\n" + jit.information()).split("\n", -1)) {
            if (!line.isBlank() && (verbose || line.contains("warning"))) {
                warnings.add(Diagnostic.warning(line.strip()));
            }
        }
        return warnings;
    }
}
