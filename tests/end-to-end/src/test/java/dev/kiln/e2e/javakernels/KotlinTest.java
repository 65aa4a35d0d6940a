package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.runtime.Grid;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Kotlin compiler makes of ordinary Kotlin has the JVM's results. */
class KotlinTest extends OnDevice {
    @TempDir
    static Path folder;

    private static URLClassLoader loader;

    @BeforeAll
    static void compile() throws IOException {
        String classPath = System.getProperty("java.class.path");
        List<Object> command = new ArrayList<>(Run.javaCommand());
        String compiler = System.getProperty("kiln.test.kotlin") + File.pathSeparator + classPath;
        command.addAll(List.of("-cp", compiler, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"));
        command.addAll(List.of("-no-stdlib", "-no-reflect", "-cp", classPath, "-d", folder));
        for (String name : List.of("Raise.kt", "Ordinary.kt")) {
            try (var source = KotlinTest.class.getResourceAsStream(name)) {
                command.add(Files.write(folder.resolve(name), source.readAllBytes()));
            }
        }
        Run.of(Map.of(), command).output();
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, KotlinTest.class.getClassLoader());
    }

    @AfterAll
    static void closeLoader() throws IOException {
        loader.close();
    }

    private static Method function(String name) throws ClassNotFoundException {
        return Arrays.stream(loader.loadClass("OrdinaryKt").getMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static KernelModule file(String name) {
        return KernelModule.read(folder.resolve(name + ".class"))
                .withClassPathEntry(Path.of(System.getProperty("kiln.test.kotlinLibrary")));
    }

    @Test
    void aClassFileWithAGridStrideLoopIsAKernel() {
        var values = own(device.upload(new float[] {1, 2, 3, 4, 5, 6, 7}));
        device.kernel(file("RaiseKt")).launch(Grid.blocks(1).withBlock(3), values);
        assertThat(values.toFloatArray()).containsExactly(101, 102, 103, 104, 105, 106, 107);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ranges",
                "dataClasses",
                "lambdas",
                "sealedClasses",
                "arrays",
                "objectsAndExtensions",
                "nullSafety"
            })
    void theDeviceAgreesWithTheJvm(String name) throws ClassNotFoundException {
        Method function = function(name);
        Body body = (a, b, out, at) -> assertThatCode(() -> out[at] = (long) function.invoke(null, (int) a, (int) b))
                .doesNotThrowAnyException();
        // A running class's objects are read, and those of a file are worked out from its initialisers.
        for (var kernel : List.of(
                device.kernel(function(name + "Kernel")),
                device.kernel(file("OrdinaryKt").withKernel(name + "Kernel")))) {
            assertSameAsJvm(kernel, body, 0, 1, 2, 3, 4, 7, 10, 29);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void aFailedPreconditionReachesTheHost(int choice) throws ReflectiveOperationException {
        Method function = function("preconditions");
        var kernel = device.kernel(function);
        Throwable onJvm = catchThrowable(() -> function.invoke(null, new int[] {choice, 0}))
                .getCause();
        boolean constantMessage = choice < 4;
        assertThatThrownBy(() -> runBlock(kernel, 1, choice, 0))
                .hasSameClassAs(onJvm)
                .hasMessageStartingWith(constantMessage ? onJvm.getMessage() : "");

        int[] expected = {choice, 2};
        function.invoke(null, expected);
        assertThat(runBlock(kernel, 1, choice, 2)).isEqualTo(expected);
    }
}
