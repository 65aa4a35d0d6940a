package dev.kiln.frontend.cpp;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that decide a compile: those that clang read, and those that it would have read had they existed. */
final class Dependencies {
    /** Also matches in comments and in skipped code, which costs a needless check and no more. */
    private static final Pattern INCLUDE =
            Pattern.compile("(?:include|include_next|import|embed)\\s*+\\(?\\s*+([\"<])([^\">\\n]{1,4096})[\">]");

    private final List<Path> searched;
    private final Set<Path> files = new LinkedHashSet<>();

    private Dependencies(List<Path> searched) {
        this.searched = searched;
    }

    /** Takes the lines of clang's list of included files, where a quote or a backslash has a backslash before it. */
    static List<Path> of(String text, KernelModule module, List<String> included, List<Path> systemFolders) {
        var dependencies = new Dependencies(module.includeFolders());
        List<Path> beside = module.folder().stream().toList();
        dependencies.addNamedIn(text, beside);
        Set<Path> scanned = new LinkedHashSet<>();
        for (String line : included) {
            Path header = Path.of(line.replace("\\\"", "\"").replace("\\\\", "\\"));
            if (header.startsWith(Headers.ROOT) || !scanned.add(header)) {
                continue;
            }
            dependencies.files.add(header);
            if (systemFolders.stream().noneMatch(header::startsWith)) {
                dependencies.addNamedIn(
                        read(header), header.getParent() == null ? List.of() : List.of(header.getParent()));
                dependencies.addShadowsOf(header, beside);
            }
        }
        return List.copyOf(dependencies.files);
    }

    /** Returns a header's text, however it was saved. */
    static String read(Path header) {
        try {
            return Files.isRegularFile(header)
                    ? KernelModule.of("h", "", Files.readAllBytes(header)).text()
                    : "";
        } catch (IOException e) {
            throw new CompileException("cannot read " + header + ": " + SafeFiles.reason(e), e);
        }
    }

    private void addNamedIn(String text, List<Path> beside) {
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
