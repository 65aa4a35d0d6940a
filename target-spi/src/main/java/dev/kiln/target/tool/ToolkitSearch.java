package dev.kiln.target.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a vendor's toolkits, in this order: the {@code toolkit} option, the toolkit on {@code PATH}, the vendor's
 * environment variables, the usual folders. {@code KILN_TOOLKITS}, a path list that may be empty, replaces all but the
 * option. Safe for many threads; the installed toolkits are listed once.
 */
public final class ToolkitSearch {
    private static final int MAX_SCRIPT_BYTES = 8192;

    private final List<String> programs;
    private final List<String> variables;
    private final List<String> folders;
    private final Map<String, String> environment;
    private volatile @Nullable List<Path> installed;

    private ToolkitSearch(
            List<String> programs, List<String> variables, List<String> folders, Map<String, String> environment) {
        this.programs = List.copyOf(programs);
        this.variables = List.copyOf(variables);
        this.folders = List.copyOf(folders);
        this.environment = environment;
    }

    /**
     * Describes one vendor's toolkit.
     *
     * @param programs what a toolkit has in {@code bin}, by which it is recognised on {@code PATH}
     * @param variables environment variables that may name one
     * @param folders usual places; {@code *} in a name matches versions, newest first
     */
    public static ToolkitSearch of(List<String> programs, List<String> variables, List<String> folders) {
        return new ToolkitSearch(programs, variables, folders, System.getenv());
    }

    /** Returns the same search in another environment than this process's. */
    public ToolkitSearch withEnvironment(Map<String, String> environment) {
        return new ToolkitSearch(programs, variables, folders, Map.copyOf(environment));
    }

    /**
     * Returns the toolkits that exist, best first.
     *
     * @throws CompileException if the {@code toolkit} option is not a folder
     */
    public List<Path> roots(CompileOptions options) {
        List<Path> known = installed;
        if (known == null) {
            known = listInstalled();
            installed = known;
        }
        Set<Path> roots = new LinkedHashSet<>();
        Path named = options.toolkit().orElse(null);
        if (named != null) {
            if (!Files.isDirectory(named)) {
                throw new CompileException("the toolkit " + named + " does not exist or is not a folder."
                        + " Name the folder that holds bin and lib, or leave the option out");
            }
            roots.add(named);
        }
        roots.addAll(known);
        return List.copyOf(roots);
    }

    /** Returns the first of these files, each a pattern as in {@link #findIn}, in the best toolkit that has one. */
    public Optional<Path> find(CompileOptions options, String... patterns) {
        for (Path root : roots(options)) {
            Optional<Path> found = findIn(root, patterns);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Returns the first of these paths that exists under a folder. {@code *} matches versions, newest first. */
    public static Optional<Path> findIn(Path root, String... patterns) {
        for (String pattern : patterns) {
            List<Path> matches = expand(root, pattern);
            if (!matches.isEmpty()) {
                return Optional.of(matches.getFirst());
            }
        }
        return Optional.empty();
    }

    /** Returns the places searched, for a message that says something was not found. */
    public String describe(CompileOptions options) {
        List<Path> roots = roots(options);
        String places = roots.isEmpty()
                ? "no toolkit"
                : String.join(", ", roots.stream().map(Path::toString).toList());
        if (environment.containsKey("KILN_TOOLKITS")) {
            return places + " (from the toolkit option and KILN_TOOLKITS)";
        }
        return places + " (from the toolkit option, PATH, " + String.join(", ", variables) + ", "
                + String.join(", ", folders) + ")";
    }

    private List<Path> listInstalled() {
        List<Path> roots = new ArrayList<>();
        String only = environment.get("KILN_TOOLKITS");
        if (only != null) {
            roots.addAll(Platform.pathList(only));
        } else {
            List<Path> path = Platform.pathList(environment.getOrDefault("PATH", ""));
            for (String program : programs) {
                Platform.findIn(path, program).flatMap(ToolkitSearch::rootOf).ifPresent(roots::add);
            }
            for (String variable : variables) {
                roots.addAll(Platform.pathList(environment.getOrDefault(variable, "")));
            }
            for (String folder : folders) {
                roots.addAll(expand(Path.of("/"), folder));
            }
        }
        roots.removeIf(root -> !Files.isDirectory(root));
        return List.copyOf(roots);
    }

    /** The program may be a link, or a wrapper script far from its toolkit. */
    private static Optional<Path> rootOf(Path program) {
        try {
            Path real = program.toRealPath();
            if (Files.size(real) <= MAX_SCRIPT_BYTES) {
                String script = new String(Files.readAllBytes(real), UTF_8);
                String tail = Pattern.quote("/bin/" + program.getFileName());
                Matcher call = Pattern.compile("[\"'](/[^\"'\\n]*" + tail + ")[\"']|(/[^\\s\"']*" + tail + ")\\s")
                        .matcher(script);
                while (script.startsWith("#!") && call.find()) {
                    Path called = Path.of(call.group(1) != null ? call.group(1) : call.group(2));
                    if (Files.isExecutable(called)) {
                        real = called.toRealPath();
                        break;
                    }
                }
            }
            return Optional.ofNullable(real.getParent()).map(Path::getParent);
        } catch (IOException | InvalidPathException unreadable) {
            return Optional.empty();
        }
    }

    private static List<Path> expand(Path root, String pattern) {
        List<Path> current = List.of(root);
        for (String name : pattern.split("/", -1)) {
            List<Path> next = new ArrayList<>();
            for (Path folder : current) {
                if (name.contains("*")) {
                    next.addAll(matching(folder, name));
                } else if (Files.exists(folder.resolve(name))) {
                    next.add(folder.resolve(name));
                }
            }
            current = next;
        }
        return current;
    }

    private static List<Path> matching(Path folder, String glob) {
        List<Path> matches = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(matches::add);
        } catch (IOException unreadable) {
            return List.of();
        }
        matches.sort(Comparator.comparing(ToolkitSearch::versionOrder).reversed());
        return matches;
    }

    /** Pads each number, so that 13.0 sorts after 9.2. */
    private static String versionOrder(Path path) {
        return Pattern.compile("\\d+")
                .matcher(String.valueOf(path.getFileName()))
                .replaceAll(number -> "0".repeat(Math.max(0, 8 - number.group().length())) + number.group());
    }
}
