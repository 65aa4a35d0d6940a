package dev.kiln.frontend.java;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Translation;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Runs the front end as the compiler does, and javac as a user does. */
final class Sources {
    private Sources() {}

    static Translation translate(KernelModule module) {
        var frontend = new JavaFrontend();
        var options = CompileOptions.defaults();
        return frontend.translate(frontend.snapshot(module, options), null, TargetAttribute.parse("host"), options);
    }

    static String ir(KernelModule module) {
        return translate(module).module().text();
    }

    static CompileException failure(KernelModule module) {
        var failure = catchThrowableOfType(CompileException.class, () -> translate(module));
        assertThat(failure).as("the error for %s", module).isNotNull();
        return failure;
    }

    /** Returns class {@code K} with these members, which start on line 1. */
    static KernelModule members(String text) {
        return KernelModule.of("java", "K.java", "import dev.kiln.gpu.*; import java.util.*; class K { " + text + " }");
    }

    static URLClassLoader loader(Path folder) throws IOException {
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Sources.class.getClassLoader());
    }

    /** Compiles a source file into a folder of classes, against those already there. */
    static void javac(Path folder, String name, String text) throws IOException {
        Path source = Files.writeString(Files.createDirectories(folder).resolve(name + ".java"), text);
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + folder;
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath,
                                "-d",
                                folder.toString(),
                                source.toString()))
                .isZero();
        Files.delete(source);
    }
}
