package dev.kiln.frontend.java.lines;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.classpath.ClassPath;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.SourcePath;
import dev.kiln.target.jar.NestedJar;
import dev.kiln.target.tool.Platform;
import java.io.File;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the folder of a class's source, so that a profiler can open it. A class file has only the file's name. */
public final class SourceFolders {
    /** Where a project keeps its packages. */
    private static final List<String> ROOTS =
            List.of("", "src", "src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin");

    /** Gradle's {@code build/classes/java/main} is this far below its project. */
    private static final int MAX_DEPTH = 4;

    private final KernelModule module;

    public SourceFolders(KernelModule module) {
        this.module = module;
    }

    /** Returns an absolute folder that has the source, or else the relative one of the class's package. */
    String of(ClassInfo owner) {
        String packagePath = owner.type.packageName().replace('.', '/');
        if (!Library.contains(owner.type)) {
            for (File folder : candidates(owner, packagePath)) {
                if (new File(folder, owner.sourceFile).isFile()) {
                    return folder.toPath().toAbsolutePath().normalize().toString();
                }
            }
        }
        return packagePath;
    }

    private List<File> candidates(ClassInfo owner, String packagePath) {
        List<File> folders = new ArrayList<>();
        List<Path> origins = new ArrayList<>();
        URL loadedFrom = codeSource(owner);
        Path file = ClassPath.fileOf(loadedFrom);
        if (file != null) {
            origins.add(file);
        } else if (NestedJar.isAt(loadedFrom)) {
            // The jar around it is what the JVM was started with.
            origins.addAll(Platform.pathList(System.getProperty("java.class.path", "")));
        }
        module.folder().ifPresent(folder -> {
            // A file that is compiled by itself need not lie in its package's folder.
            if (module.language().equals("java") && SourcePath.of(module).file().equals(owner.sourceFile)) {
                folders.add(folder.toFile());
            }
            origins.add(ClassPath.rootOf(folder, packagePath));
        });
        origins.addAll(module.classPath());
        for (Path origin : origins) {
            Path project = origin.toAbsolutePath().normalize();
            for (int depth = 0; depth <= MAX_DEPTH && project != null; depth++, project = project.getParent()) {
                for (String root : ROOTS) {
                    folders.add(new File(project.resolve(root).toFile(), packagePath));
                }
            }
        }
        return folders;
    }

    /** Returns the folder, jar or source file that a class of the running program came from. */
    private @Nullable URL codeSource(ClassInfo owner) {
        if (module.classLoader().isEmpty()) {
            return null;
        }
        try {
            CodeSource source = Class.forName(
                            Names.display(owner.type),
                            false,
                            module.classLoader().get())
                    .getProtectionDomain()
                    .getCodeSource();
            return source == null ? null : source.getLocation();
        } catch (ClassNotFoundException | LinkageError notLoadable) {
            return null;
        }
    }
}
