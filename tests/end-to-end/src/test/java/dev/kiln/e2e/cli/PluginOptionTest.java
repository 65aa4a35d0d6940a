package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.cli.Main;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.target.GpuObject;
import dev.kiln.target.spi.Target;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SPIR-V target is not on this JVM's class path, and arrives as a third party's would. */
class PluginOptionTest {
    private static final String COMPILE = "compile ? -t spirv -f binary --no-cache -o ?";

    @TempDir
    Path folder;

    private Path sum;
    private Path out;
    private Path jar;

    @BeforeEach
    void findTheJar() {
        sum = Inputs.copy("portable-block-sum.ll", folder);
        out = folder.resolve("sum.spv");
        jar = Path.of(System.getProperty("kiln.test.plugin"));
        if (Files.isDirectory(jar)) {
            Path classes = jar;
            jar = folder.resolve("spir v.jar");
            int status = ToolProvider.findFirst("jar")
                    .orElseThrow()
                    .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), ".");
            assertThat(status).isZero();
        }
    }

    @Test
    void throughTheOption() {
        fails(run(line(COMPILE, sum, out)), 2, "host, nvptx, rocdl");
        succeeds(run(line(COMPILE + " --plugin ?", sum, out, jar)));
        validate();
    }

    @Test
    void isolatedAndWithProvidersOnlyInTheModuleDescriptor() throws IOException {
        Path modular = Files.copy(jar, folder.resolve("modular.jar"));
        try (var zip = FileSystems.newFileSystem(modular)) {
            Files.delete(zip.getPath("META-INF/services", Target.class.getName()));
        }
        succeeds(Cli.forkOnModulePath(Map.of(), List.of(), line(COMPILE + " --isolate --plugin ?", sum, out, modular)));
        validate();
    }

    @Test
    void onTheModulePath() {
        succeeds(Cli.forkOnModulePath(Map.of(), List.of(jar), line(COMPILE, sum, out)));
        validate();
    }

    @Test
    void onTheClassPath() {
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path") + File.pathSeparator + jar, Main.class.getName()));
        command.addAll(List.of(line(COMPILE, sum, out)));
        succeeds(Run.of(Map.of(), command));
        validate();
    }

    @Test
    void refusesWhatIsNotAJar() {
        fails(run(line(COMPILE + " --plugin ?", sum, out, sum)), 1, "not a jar");
        fails(run(line(COMPILE + " --plugin gone.jar", sum, out)), 1, "gone.jar", "no such file");
    }

    @Test
    void addsADriverAndOutlivesAProviderThatIsAbsent() throws IOException {
        Path services = Files.createDirectories(folder.resolve("toy/META-INF/services"));
        Files.writeString(services.resolve(Driver.class.getName()), ToyDriver.class.getName());
        Files.writeString(services.resolve(Target.class.getName()), "org.example.Absent");
        Path toy = folder.resolve("toy");
        fails(run(line("run ? --device toy", sum)), 2, "unknown device");
        fails(run(line("run ? --device toy --plugin ?", sum, toy)), 1, "no toy is plugged in");
        assertThat(run("doctor", "--plugin", toy).output())
                .contains("no toy is plugged in", "org.example.Absent", "sm_90");
    }

    private void validate() {
        Run.of(Needs.tool("spirv-val"), out).output();
    }

    public static final class ToyDriver implements Driver {
        @Override
        public int spiVersion() {
            return SPI_VERSION;
        }

        @Override
        public String id() {
            return "toy";
        }

        @Override
        public boolean isGpu() {
            return true;
        }

        @Override
        public Discovery discover() {
            return Discovery.absent("no toy is plugged in");
        }

        @Override
        public Fit rank(GpuObject object, DeviceInfo device) {
            throw new AssertionError("there is no device");
        }

        @Override
        public DeviceContext open(DeviceInfo device) {
            throw new AssertionError("there is no device");
        }
    }
}
