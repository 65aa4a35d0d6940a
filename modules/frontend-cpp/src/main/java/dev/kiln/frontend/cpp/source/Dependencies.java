package dev.kiln.frontend.cpp.source;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that decide a compile: those that the compiler read, and those that it would have read had they existed. */
public final class Dependencies {
    /** Also matches in comments and in skipped code, which costs a needless check and no more. */
    private static final Pattern INCLUDE =
            Pattern.compile("(?:include|include_next|import|embed)\\s*+\\(?\\s*+([\"<])([^\">\\n]{1,4096})[\">]");

    private final List<Path> searched;
    private final Set<Path> files = new LinkedHashSet<>();
    private final Map<String, String> userTexts = new LinkedHashMap<>();

    private Dependencies(List<Path> searched) {
        this.searched = searched;
    }

    /** Takes the headers that a compiler read. What those of the system folders include is not looked for again. */
    public static Dependencies of(Request request, List<Path> included, List<Path> systemFolders) {
        KernelModule module = request.module();
        var dependencies = new Dependencies(module.includeFolders());
        List<Path> beside = module.folder().stream().toList();
        dependencies.scan(module.name(), request.text(), beside);
        for (Path header : new LinkedHashSet<>(included)) {
            if (header.startsWith(Overlay.ROOT)) {
                continue;
            }
            dependencies.files.add(header);
            if (systemFolders.stream().noneMatch(header::startsWith)) {
                dependencies.scan(
                        header.toString(),
                        read(header),
                        header.getParent() == null ? List.of() : List.of(header.getParent()));
                dependencies.addShadowsOf(header, beside);
            }
        }
        return dependencies;
    }

    public List<Path> files() {
        return List.copyOf(files);
    }

    /** Returns the text of the module and of each of the user's headers, by name. */
    public Map<String, String> userTexts() {
        return userTexts;
    }

    /** Returns a header's text, however it was saved. */
    public static String read(Path header) {
        try {
            return Files.isRegularFile(header)
                    ? KernelModule.of("h", "", Files.readAllBytes(header)).text()
                    : "";
        } catch (IOException e) {
            throw new CompileException("cannot read " + header + ": " + SafeFiles.reason(e), e);
        }
    }

    private void scan(String name, String text, List<Path> beside) {
        userTexts.put(name, text);
        for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
            addUpToFirst(include.group(2), include.group(1).equals("<") ? List.of() : beside);
        }
    }

    /** A macro may have named the header, so its name is also worked out from where it was found. */
    private void addShadowsOf(Path header, List<Path> beside) {
        for (Path folder : searched) {
            if (header.startsWith(folder) && !header.equals(folder)) {
                addUpToFirst(
                        header.subpath(folder.getNameCount(), header.getNameCount())
                                .toString(),
                        beside);
            }
        }
    }

    private void addUpToFirst(String name, List<Path> beside) {
        List<Path> folders = new ArrayList<>(beside);
        folders.addAll(searched);
        for (Path folder : folders) {
            Path candidate;
            try {
                candidate = folder.resolve(name);
            } catch (InvalidPathException noFileHasThisName) {
                return;
            }
            if (Files.isRegularFile(candidate)) {
                files.add(candidate);
                return;
            } else if (!Files.exists(candidate)) {
                files.add(candidate);
            }
        }
    }
}
