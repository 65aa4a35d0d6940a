package dev.kiln.target.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script or launcher that stands in for a toolkit's program.
 *
 * @param file what to run
 * @param wrapped the program that it starts in the end, if that can be read from it
 */
public record Wrapper(Path file, Optional<Path> wrapped) {
    /** A longer script is a program in its own right, and is not searched. */
    public static final int MAX_SCRIPT_BYTES = 8192;

    /** Returns the wrapper that a program is. A toolkit's own program, or a link to one, is none. */
    public static Optional<Wrapper> of(Path program) {
        String name = String.valueOf(program.getFileName());
        try {
            Set<Path> scripts = new HashSet<>();
            Path end = program;
            while (isScript(end) && scripts.add(end.toRealPath())) {
                end = called(end, name, scripts).orElse(end);
            }
            if (end.equals(program)) {
                boolean own = scripts.isEmpty() && end.toRealPath().endsWith(Path.of("bin", name));
                return own ? Optional.empty() : Optional.of(new Wrapper(program, Optional.empty()));
            }
            return Optional.of(new Wrapper(program, Optional.of(end)));
        } catch (IOException | InvalidPathException unreadable) {
            return Optional.empty();
        }
    }

    /** Returns the wrapper that a shell would run for this name, if that is one. */
    public static Optional<Wrapper> firstOn(List<Path> path, String name) {
        List<Path> programs = programsOn(path, name);
        return programs.isEmpty() ? Optional.empty() : of(programs.getFirst());
    }

    /** Returns the programs of this name in these folders, in their order. */
    public static List<Path> programsOn(List<Path> path, String name) {
        List<Path> programs = new ArrayList<>();
        for (Path folder : path) {
            Path candidate = folder.resolve(name);
            if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                programs.add(candidate);
            }
        }
        return programs;
    }

    /** Returns whether to run this in place of a program. One that does not say what it wraps stands for any. */
    public boolean standsFor(Path program) {
        try {
            return wrapped.isEmpty() || Files.isSameFile(wrapped.get(), program);
        } catch (IOException absent) {
            return false;
        }
    }

    private static boolean isScript(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return in.read() == '#' && in.read() == '!';
        }
    }

    /** Finds an absolute path, quoted or not, of another program with this name. */
    private static Optional<Path> called(Path script, String name, Set<Path> seen) throws IOException {
        if (Files.size(script) > MAX_SCRIPT_BYTES) {
            return Optional.empty();
        }
        String tail = Pattern.quote("/bin/" + name);
        Matcher call = Pattern.compile("[\"'](/[^\"'\\n]*" + tail + ")[\"']|(/[^\\s\"']*" + tail + ")\\s")
                .matcher(new String(Files.readAllBytes(script), UTF_8));
        while (call.find()) {
            Path called = Path.of(call.group(1) != null ? call.group(1) : call.group(2));
            if (Files.isExecutable(called) && !seen.contains(called.toRealPath())) {
                return Optional.of(called);
            }
        }
        return Optional.empty();
    }
}
