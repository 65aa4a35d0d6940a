package dev.kiln.e2e.sanitizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.SanitizerException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel {@code (int[256] in, int[256] out)} of a source file, and its verdict. The line above it says {@code // correct}, or
 * gives the kind of report and phrases of its text, as in {@code // RACE: one | two}. The lines that a report must name end in
 * {@code // here}.
 */
record Case(
        KernelModule file,
        String name,
        SanitizerException.@Nullable Kind kind,
        List<String> phrases,
        Set<Integer> lines) {
    static final CompileOptions OPTIONS = CompileOptions.defaults().withChecks(false);

    private static final Pattern VERDICT = Pattern.compile("\\s*(?://|;) (?:correct|([A-Z_]+): (.*))");
    private static final Pattern NAME = Pattern.compile("void @?(\\w+)\\(");

    static List<Case> in(String... files) {
        List<Case> cases = new ArrayList<>();
        for (String file : files) {
            String text = read(file);
            var module = KernelModule.of(file.substring(file.indexOf('.') + 1), file, text);
            List<String> lines = text.lines().toList();
            for (int i = 0; i < lines.size(); i++) {
                Matcher verdict = VERDICT.matcher(lines.get(i));
                if (verdict.matches()) {
                    String name = NAME.matcher(lines.get(i + 1))
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group(1);
                    cases.add(
                            verdict.group(1) == null
                                    ? new Case(module, name, null, List.of(), Set.of())
                                    : new Case(
                                            module,
                                            name,
                                            SanitizerException.Kind.valueOf(verdict.group(1)),
                                            List.of(verdict.group(2).split(" \\| ")),
                                            new TreeSet<>()));
                } else if (lines.get(i).endsWith("// here")) {
                    cases.getLast().lines.add(i + 1);
                }
            }
        }
        return cases;
    }

    private static String read(String file) {
        try (InputStream in = Objects.requireNonNull(Case.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The kernels of a C++ file are compiled together, and those of a Java file one by one. */
    KernelModule module() {
        return file.language().equals("java") ? file.withKernel(name) : file;
    }

    static void launch(Device device, Kernel kernel) {
        try (var in = device.upload(IntStream.range(0, 256).toArray());
                var out = device.upload(new int[256])) {
            kernel.launch(Grid.blocks(2).withBlock(128).withSharedBytes(512), in, out);
            device.synchronize();
        }
    }

    void assertVerdict(Device sanitized) {
        Kernel kernel = sanitized.withOptions(OPTIONS).load(module()).kernel(name);
        if (kind == null) {
            launch(sanitized, kernel);
            return;
        }
        SanitizerException report = catchThrowableOfType(SanitizerException.class, () -> launch(sanitized, kernel));
        assertThat(report).as("the report").isNotNull().hasMessageContainingAll(phrases.toArray(String[]::new));
        assertThat(report.kind()).as(report.getMessage()).isEqualTo(kind);
        if (!lines.isEmpty()) {
            assertThat(linesIn(String.valueOf(report.getMessage()), " at "))
                    .as(report.getMessage())
                    .isEqualTo(lines);
        }
    }

    /** Returns the lines of this file that a text names after a pattern. */
    Set<Integer> linesIn(String text, String before) {
        Set<Integer> found = new TreeSet<>();
        Pattern.compile(before + Pattern.quote(file.name()) + ":(\\d+)")
                .matcher(text)
                .results()
                .forEach(match -> found.add(Integer.valueOf(match.group(1))));
        return found;
    }

    @Override
    public String toString() {
        return file.name() + " " + name;
    }
}
