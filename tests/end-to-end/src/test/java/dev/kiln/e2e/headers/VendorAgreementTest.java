package dev.kiln.e2e.headers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.cli.Cli;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.CHeader;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs one source as a kernel on Kiln's headers, and as a program on a vendor's real ones. See {@code record.h}. */
class VendorAgreementTest {
    /** Where the host's test keeps code for sm_90 and the vendors' numbers, for a GPU machine that has no clang. */
    private static final String PREBUILT = System.getProperty("kiln.test.prebuilt");

    enum Subject {
        CUDA_LAYOUTS("layouts", "CUDA"),
        HALF("narrow", "CUDA"),
        BFLOAT16("narrow", "BFLOAT"),
        CUDA_COMPLEX("complex", "CUDA"),
        ROUNDING("rounding", "CUDA"),
        HIP_LAYOUTS("layouts", "HIP"),
        HIP_VECTORS("vectors", "HIP"),
        HIP_HALF_AND_BFLOAT16("narrow-hip", "HIP"),
        HIP_COMPLEX("complex", "HIP");

        final String file;
        final String macro;

        Subject(String name, String macro) {
            file = name + ".cpp";
            this.macro = macro;
        }

        String language() {
            return isHip() ? "hip" : "cu";
        }

        boolean isHip() {
            return macro.equals("HIP");
        }
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void onTheHost(Subject subject) throws IOException {
        String expected = vendorsOutput(subject);
        try (Device device = Kiln.device("host")) {
            compare(subject, device, device.kernel(module(subject)), expected);
        }
        if (PREBUILT != null) {
            Files.createDirectories(Path.of(PREBUILT));
            Files.writeString(Path.of(PREBUILT, subject + ".txt"), expected);
            Cli.succeeds(Cli.run(
                    "compile",
                    Files.copy(folder.resolve(subject.file), folder.resolve("k." + subject.language())),
                    "-D",
                    subject.macro,
                    "--route",
                    "builtin",
                    "-t",
                    "sm_90",
                    "-o",
                    Path.of(PREBUILT, subject + ".kiln")));
        }
    }

    @Tag("gpu")
    @ParameterizedTest
    @EnumSource
    void onAGpu(Subject subject) throws IOException {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        try (Device device = Kiln.device("cuda")) {
            if (PREBUILT == null) {
                String expected = vendorsOutput(subject);
                compare(subject, device, device.kernel(module(subject)), expected);
            } else {
                Kernel kernel = device.kernel(GpuBinary.read(Path.of(PREBUILT, subject + ".kiln")), "run");
                compare(subject, device, kernel, Files.readString(Path.of(PREBUILT, subject + ".txt")));
            }
        }
    }

    private String vendorsOutput(Subject subject) throws IOException {
        copy("record.h");
        return Run.of(build(subject, copy(subject.file))).output();
    }

    private KernelModule module(Subject subject) throws IOException {
        return KernelModule.of(subject.language(), subject.file, Files.readString(folder.resolve(subject.file)))
                .withIncludeFolder(folder)
                .withDefine(subject.macro)
                .withRoute("builtin");
    }

    private static void compare(Subject subject, Device device, Kernel kernel, String vendorsOutput) {
        long[] expected = vendorsOutput.lines().mapToLong(Long::parseLong).toArray();
        assertThat(expected).hasSizeGreaterThan(100);
        long[] actual;
        try (var out = device.upload(new long[2 * expected.length])) {
            kernel.launch(Grid.blocks(1).withBlock(1), out);
            actual = out.toLongArray();
        }
        Map<Long, String> firstOfEachLine = new TreeMap<>();
        for (int i = 0; i < expected.length; i += 2) {
            if (actual[i] != expected[i] || !agree(subject, actual[i + 1], expected[i + 1])) {
                firstOfEachLine.putIfAbsent(
                        expected[i],
                        "value " + i / 2 + " is " + show(actual[i + 1]) + ", not " + show(expected[i + 1]));
            }
        }
        assertThat(firstOfEachLine)
                .as("the lines of " + subject.file + " that differ")
                .isEmpty();
    }

    /** Complex arithmetic rounds several times, in an order that no vendor promises. */
    private static boolean agree(Subject subject, long actual, long expected) {
        double ratio = Double.longBitsToDouble(actual) / Double.longBitsToDouble(expected);
        return actual == expected || (subject.file.startsWith("complex") && Math.abs(ratio - 1) < 1e-6);
    }

    private static String show(long bits) {
        return bits + " (" + Double.longBitsToDouble(bits) + ")";
    }

    private Path build(Subject subject, Path source) throws IOException {
        Path program = folder.resolve("program");
        List<Object> command = new ArrayList<>();
        if (subject.isHip()) {
            Collections.addAll(command, Needs.tool("clang++-22"), "-x", "hip", "--cuda-host-only", "--rocm-path=/usr");
            Collections.addAll(command, "-nogpulib", "-no-hip-rt", "-include", copy("hip-on-host.h"));
            command.addAll(CHeader.hip().flags());
        } else {
            Collections.addAll(command, Needs.tool("g++"), "-frounding-math");
            command.addAll(CHeader.cuda().flags());
        }
        Collections.addAll(command, "-std=c++17", "-w", "-D" + subject.macro, source, "-o", program);
        var _ = Run.of(Map.of(), command).output();
        return program;
    }

    private Path copy(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream(name), name)) {
            return Files.write(folder.resolve(name), in.readAllBytes());
        }
    }
}
