package dev.kiln.compiler;

import static dev.kiln.compiler.Fakes.DEFAULTS;
import static dev.kiln.compiler.Fakes.code;
import static dev.kiln.compiler.Fakes.ir;
import static dev.kiln.compiler.Fakes.targets;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Target;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.HexFormat;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscoveryTest {
    private final Compiler compiler = Compiler.create();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alpha                                          | alpha:a_90
            A_90A                                          | alpha:a_90a
            generic                                        | alpha:generic
            beta2                                          | beta2
            beta2:x:y+                                     | beta2:x:y+
            '#aa.target<chip = "a_90a", flags = {fast_math}>' | alpha:a_90a,fast-math
            alpha,abi=5,abi=5,link=a,link=b                | alpha:a_90,abi=5,link=a,link=b
            """)
    void resolvesEverySpelling(String given, String resolved) {
        assertThat(compiler.resolve(TargetAttribute.parse(given))).hasToString(resolved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alhpa             | Did you mean 'alpha'? The installed targets are: alpha, beta2
            a_91              | Did you mean 'a_90'?
            alpha,fast-mth    | Did you mean 'fast-math'? The known ones are: O=..., fast-math, abi=5
            alpha,abi=4       | must be one of 5, 6
            alpha,fast-math=2 | must be one of true, false
            alpha,abi=5,abi=6 | two values
            alpha,O=4         | must be 0, 1, 2 or 3
            """)
    void refusesWhatIsUnknown(String given, String message) {
        assertThatThrownBy(() -> compiler.resolve(TargetAttribute.parse(given)))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContaining(message);
    }

    @Test
    void namesBothPluginsWithOneId() throws IOException {
        try (URLClassLoader loader = loader("SecondAlpha")) {
            assertThatThrownBy(() -> Compiler.create(loader))
                    .hasMessageContainingAll("Fakes$Alpha", "Fakes$SecondAlpha");
        }
    }

    @Test
    void outlivesPluginsThatFail() throws IOException {
        try (URLClassLoader loader = loader("Broken", "Absent", "FromTheFuture", "Extra");
                Compiler with = Compiler.create(loader)) {
            assertThat(with.targets()).extracting(Target::id).containsExactly("alpha", "beta2", "extra");
            String[] causes = {"no libbroken", "Fakes$Absent", "SPI version 99"};
            assertThat(with.diagnose(DEFAULTS).toString()).contains(causes);
            assertThatThrownBy(() -> with.resolve(TargetAttribute.parse("future")))
                    .hasMessageContainingAll(causes);
            assertThat(code(with.compile(
                            ir("x"), targets("extra"), DEFAULTS.withCache(false).withIsolate(true))))
                    .isEqualTo("extra x");
        }
    }

    @Test
    void bitcodeStaysInThisProcessIfAChildCannotFindThePlugin() throws IOException {
        try (URLClassLoader files = loader("Extra")) {
            var opaque = new ClassLoader(getClass().getClassLoader()) {
                @Override
                protected Enumeration<URL> findResources(String name) throws IOException {
                    return files.findResources(name);
                }
            };
            KernelModule bitcode = KernelModule.of("ll", "k.ll", HexFormat.of().parseHex("4243c0de"));
            CompileOptions options = DEFAULTS.withCache(false);
            try (Compiler with = Compiler.create(opaque)) {
                assertThat(code(with.compile(bitcode, targets("extra"), options)))
                        .startsWith("extra BC");
                assertThatThrownBy(() -> with.compile(bitcode, targets("extra"), options.withIsolate(true)))
                        .hasMessageContainingAll("does not find the plug-in 'extra'", "on the class path");
            }
        }
    }

    @Test
    void aChildFindsAPluginInAFolderOfAJar() throws IOException {
        Path jar = folder.resolve("an app.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("inner/META-INF/services/" + Target.class.getName()));
            out.write((Fakes.class.getName() + "$Extra").getBytes(UTF_8));
        }
        URL[] inner = {URI.create("jar:" + jar.toUri() + "!/inner/").toURL()};
        try (var loader = new URLClassLoader(inner, getClass().getClassLoader());
                Compiler with = Compiler.create(loader)) {
            assertThat(code(with.compile(
                            ir("x"), targets("extra"), DEFAULTS.withCache(false).withIsolate(true))))
                    .isEqualTo("extra x");
        }
    }

    private URLClassLoader loader(String... providers) throws IOException {
        Files.write(
                Files.createDirectories(folder.resolve("META-INF/services")).resolve(Target.class.getName()),
                Stream.of(providers)
                        .map(name -> Fakes.class.getName() + "$" + name)
                        .toList());
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
    }
}
