package dev.kiln.target.tool;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.internal.Wrapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a vendor's toolkits, in this order: the {@code toolkit} option, the toolkit on {@code PATH}, the vendor's
 * environment variables, the usual folders. {@code KILN_TOOLKITS}, a path list that may be empty, replaces all but the
 * option. A wrapper that is first on {@code PATH} is found in place of the program that it wraps. Safe for many threads;
 * the installed toolkits and the wrappers are listed once.
 */
public final class ToolkitSearch {
    private static final String BIN = "bin/";

    private final List<String> programs;
    private final List<String> variables;
    private final List<String> folders;
    private final Map<String, String> environment;
    private final Map<String, Optional<Wrapper>> wrappers = new ConcurrentHashMap<>();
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
            Optional<Path> found = findInToolkit(options, root, patterns);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Returns the first of these files in one of the {@link #roots}, or for {@code bin/NAME} its wrapper. */
    public Optional<Path> findInToolkit(CompileOptions options, Path root, String... patterns) {
        boolean chosenByPath =
                !root.equals(options.toolkit().orElse(null)) && !environment.containsKey("KILN_TOOLKITS");
        for (String pattern : patterns) {
            if (chosenByPath && pattern.startsWith(BIN) && !pattern.contains("*")) {
                Wrapper wrapper = wrappers.computeIfAbsent(
                                pattern.substring(BIN.length()), name -> Wrapper.firstOn(path(), name))
                        .orElse(null);
                if (wrapper != null && wrapper.standsFor(root.resolve(pattern))) {
                    return Optional.of(wrapper.file());
                }
            }
            Optional<Path> found = findIn(root, pattern);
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
            for (String program : programs) {
                roots.addAll(rootsOnPath(program));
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

    /** A wrapper that does not say what it wraps most likely runs the next such program, so the search goes on. */
    private List<Path> rootsOnPath(String name) {
        List<Path> roots = new ArrayList<>();
        for (Path program : Wrapper.programsOn(path(), Platform.executable(name))) {
            Optional<Wrapper> wrapper = Wrapper.of(program);
            Optional<Path> wrapped = wrapper.flatMap(Wrapper::wrapped);
            rootOf(wrapped.orElse(program)).ifPresent(roots::add);
            if (wrapper.isEmpty() || wrapped.isPresent()) {
                break;
            }
        }
        return roots;
    }

    private static Optional<Path> rootOf(Path program) {
        try {
            return Optional.ofNullable(program.toRealPath().getParent()).map(Path::getParent);
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private List<Path> path() {
        return Platform.pathList(environment.getOrDefault("PATH", ""));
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
