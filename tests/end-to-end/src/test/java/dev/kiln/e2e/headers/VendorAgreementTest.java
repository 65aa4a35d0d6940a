package dev.kiln.e2e.headers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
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

        boolean isHip() {
            return macro.equals("HIP");
        }
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void onTheHost(Subject subject) throws IOException {
        try (Device device = Kiln.device("host")) {
            compare(subject, device);
        }
    }

    @Tag("gpu")
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "HIP.*")
    void onAGpu(Subject subject) throws IOException {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        try (Device device = Kiln.device("cuda")) {
            compare(subject, device);
        }
    }

    private void compare(Subject subject, Device device) throws IOException {
        copy("record.h");
        Path source = copy(subject.file);
        long[] expected = Run.of(build(subject, source))
                .output()
                .lines()
                .mapToLong(Long::parseLong)
                .toArray();
        assertThat(expected).hasSizeGreaterThan(100);

        var module = KernelModule.of(subject.isHip() ? "hip" : "cu", subject.file, Files.readString(source))
                .withIncludeFolder(folder)
                .withDefine(subject.macro)
                .withRoute("builtin");
        long[] actual;
        try (var out = device.upload(new long[2 * expected.length])) {
            device.kernel(module).launch(Grid.blocks(1).withBlock(1), out);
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
