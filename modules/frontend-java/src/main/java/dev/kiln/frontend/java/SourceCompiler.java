package dev.kiln.frontend.java;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.classpath.ClassPath;
import dev.kiln.frontend.java.classpath.KilnJars;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles a Java source file in memory, with the sources beside it that it uses. No annotation processor runs. */
final class SourceCompiler extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private static final Pattern PACKAGE = Pattern.compile("(?m)^[ \\t]*package\\s+([^\\s;]+)\\s*;");
    private static final List<String> OPTIONS = List.of("-proc:none", "-parameters", "-Xprefer:source", "-nowarn");

    private final KernelModule module;
    private final Classes classes;
    private final Set<Path> filesRead;
    private final Source source;
    private final List<String> declared = new ArrayList<>();
    private final NestedClasses nested = new NestedClasses();

    private SourceCompiler(StandardJavaFileManager files, KernelModule module, Classes classes, Set<Path> filesRead) {
        super(files);
        this.module = module;
        this.classes = classes;
        this.filesRead = filesRead;
        source = new Source(module);
    }

    /** Adds the compiled classes to the others, and returns the names of those that the module itself declares. */
    static List<String> compile(KernelModule module, Classes classes, Set<Path> filesRead, boolean forDebugger) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        var problems = new DiagnosticCollector<JavaFileObject>();
        var standard = javac.getStandardFileManager(problems, Locale.ROOT, UTF_8);
        try (var files = new SourceCompiler(standard, module, classes, filesRead)) {
            standard.setLocationFromPaths(StandardLocation.CLASS_PATH, files.classPath());
            standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, files.sourcePath());
            var log = new StringWriter();
            List<String> options = new ArrayList<>(OPTIONS);
            options.add(forDebugger ? "-g" : "-g:source,lines");
            var task = (JavacTask) javac.getTask(log, files, problems, options, null, List.of(files.source));
            var shadows = new Shadows(task);
            if (!task.call()) {
                throw files.failure(problems, log.toString());
            }
            shadows.addAbsent(files.sourcePath(), ".java", filesRead);
            shadows.addAbsent(module.classPath(), ".class", filesRead);
            return files.declared;
        } catch (IOException | IllegalStateException | StackOverflowError e) {
            throw gaveUp(module, e.toString());
        }
    }

    private static CompileException gaveUp(KernelModule module, String report) {
        return new CompileException("javac cannot compile " + module.name() + ": "
                + (report.contains("StackOverflowError")
                        ? "it is nested too deeply. Split its longest expressions"
                        : report.strip().lines().findFirst().orElse("it gives no reason")));
    }

    private CompileException failure(DiagnosticCollector<JavaFileObject> problems, String log) {
        List<Diagnostic> errors = new ArrayList<>();
        for (var problem : problems.getDiagnostics()) {
            if (problem.getKind() == javax.tools.Diagnostic.Kind.ERROR) {
                JavaFileObject file = problem.getSource();
                errors.add(Diagnostic.error(problem.getMessage(Locale.ROOT))
                        .at(
                                file == null || source.equals(file) ? module.name() : file.getName(),
                                (int) Math.max(0, problem.getLineNumber()),
                                (int) Math.max(0, problem.getColumnNumber())));
            }
        }
        return errors.isEmpty() ? gaveUp(module, log) : new CompileException(errors);
    }

    private List<Path> classPath() {
        List<Path> path = new ArrayList<>();
        for (URL jar : KilnJars.all()) {
            add(path, jar);
        }
        path.addAll(module.classPath());
        module.classPath().stream().filter(entry -> !Files.isDirectory(entry)).forEach(filesRead::add);
        // javac must list packages, which a loader cannot do, so it is given the loader's own path.
        for (ClassLoader loader = module.classLoader().orElse(null); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader urls) {
                for (URL url : urls.getURLs()) {
                    add(path, url);
                }
            } else if (loader.equals(ClassLoader.getSystemClassLoader())) {
                for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
                    path.add(Path.of(entry));
                }
            }
        }
        return path;
    }

    private void add(List<Path> path, URL url) {
        Path file = ClassPath.fileOf(url);
        if (file != null) {
            path.add(file);
        } else {
            nested.add(url);
        }
    }

    private List<Path> sourcePath() {
        Matcher declaration = PACKAGE.matcher(source.text);
        String packagePath = declaration.find() ? declaration.group(1).replace('.', '/') : "";
        return module.folder().map(folder -> ClassPath.rootOf(folder, packagePath)).stream()
                .toList();
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean deep)
            throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        for (JavaFileObject file : super.list(location, name, kinds, deep)) {
            // javac copies constants out of class files, and does not say which of them it read.
            if (location == StandardLocation.CLASS_PATH
                    && "file".equals(file.toUri().getScheme())) {
                filesRead.add(fileManager.asPath(file));
            }
            files.add(file);
        }
        if (location == StandardLocation.CLASS_PATH && kinds.contains(JavaFileObject.Kind.CLASS)) {
            files.addAll(nested.in(name));
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof NestedClasses.ClassFile inner
                ? inner.binaryName()
                : super.inferBinaryName(location, file);
    }

    @Override
    public void close() throws IOException {
        try (nested) {
            super.close();
        }
    }

    /** Hides a module declaration beside the source: a kernel is compiled as if on the class path. */
    @Override
    public @Nullable JavaFileObject getJavaFileForInput(Location location, String name, JavaFileObject.Kind kind)
            throws IOException {
        return location == StandardLocation.SOURCE_PATH && name.equals("module-info")
                ? null
                : super.getJavaFileForInput(location, name, kind);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject origin) {
        String name = className.replace('.', '/');
        if (source.equals(origin)) {
            declared.add(name);
        } else if (origin != null && "file".equals(origin.toUri().getScheme())) {
            filesRead.add(fileManager.asPath(origin));
        }
        return new SimpleJavaFileObject(URI.create("memory:///output.class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.add(name, toByteArray());
                    }
                };
            }
        };
    }

    /** The module's text. As with {@code java File.java}, its classes need not be named after the file. */
    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(KernelModule module) {
            super(uriOf(module.name()), Kind.SOURCE);
            text = module.text();
        }

        private static URI uriOf(String name) {
            String file = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf(File.separatorChar)) + 1);
            try {
                return new URI("memory", null, "/" + (file.contains(".") ? file : file + ".java"), null);
            } catch (URISyntaxException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }
}
