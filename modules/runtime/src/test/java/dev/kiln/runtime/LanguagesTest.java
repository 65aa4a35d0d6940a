package dev.kiln.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A third party's front end tells the runtime about its languages. */
class LanguagesTest {
    @Test
    void aFrontEndSaysWhatIsSelfContainedAndWhoPicksTheKernel(@TempDir Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.write(
                services.resolve(Frontend.class.getName()),
                List.of("no.such.Frontend", Silent.class.getName(), Telling.class.getName()));
        Files.writeString(services.resolve("dev.kiln.runtime.spi.Driver"), FakeDriver.class.getName());
        var resolver = new FakeDriver();
        try (var loader = new URLClassLoader(
                        new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
                Device device =
                        Devices.load(loader).withResolvers(List.of(resolver)).open("fake")) {
            for (String language : List.of("closed", "closed", "open", "open", "silent", "silent")) {
                device.kernel(KernelModule.of(language, "k", "i32"));
            }
            assertThat(resolver.resolved)
                    .extracting(KernelModule::language)
                    .containsExactly("closed", "open", "open", "silent", "silent");

            assertThat(device.kernel(KernelModule.of("open", "k", "i32"), "k<int>")
                            .signature()
                            .name())
                    .isEqualTo("k");
            assertThatThrownBy(() -> device.kernel(KernelModule.of("silent", "k", "i32"), "k<int>"))
                    .hasMessageContaining("k<int>");
        }
    }

    /** Has only the methods that every front end must have. */
    public static class Silent implements Frontend {
        @Override
        public String id() {
            return getClass().getSimpleName();
        }

        @Override
        public Set<String> languages() {
            return Set.of("silent");
        }

        @Override
        public Translation translate(
                KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
            throw new AssertionError("the fake resolver compiles");
        }
    }

    public static class Telling extends Silent {
        @Override
        public Set<String> languages() {
            return Set.of("closed", "open");
        }

        @Override
        public Set<String> selfContainedLanguages() {
            return Set.of("closed");
        }

        @Override
        public boolean selectsKernel() {
            return true;
        }
    }
}
