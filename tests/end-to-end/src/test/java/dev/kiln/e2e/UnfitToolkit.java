package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Checks, in a child JVM, that {@code cuda:0} works beside a toolkit whose ptxas does not know its chip. */
final class UnfitToolkit {
    private static final String PTXAS = """
            #!/bin/sh
            echo "ptxas fatal   : Value '$2' is not defined for option 'gpu-name'" >&2
            exit 255
            """;

    private UnfitToolkit() {}

    static void givesWayToTheDriver(Path folder, Map<String, String> environment) throws IOException {
        Path toolkit = folder.resolve("unfit");
        Path ptxas = Files.createDirectories(toolkit.resolve("bin")).resolve("ptxas");
        assertThat(Files.writeString(ptxas, PTXAS).toFile().setExecutable(true)).isTrue();

        assertThat(Run.java(environment, UnfitToolkit.class, toolkit).output()).contains("assembled by driver");
    }

    public static void main(String[] arguments) {
        CompileOptions options = CompileOptions.defaults().withCache(false).withToolkit(Path.of(arguments[0]));
        KernelModule source = KernelModule.of("ll", "echo", DriverDoubleTest.ECHO);
        try (var device = Kiln.device("cuda");
                var out = device.upload(new byte[72])) {
            Kernel kernel = device.withOptions(options).kernel(source);
            kernel.launch(Grid.blocks(1), out, (byte) 0, 0L, (short) 0, 0.0, (byte) 1);
            assertThat(out.toByteArray()).startsWith(1);
            System.out.println("assembled by " + kernel.object().properties().get(GpuObject.ASSEMBLER));

            assertThatThrownBy(() ->
                            device.withOptions(options.withAssembler("ptxas")).kernel(source))
                    .isInstanceOf(CompileException.class)
                    .hasMessageContaining("This ptxas cannot assemble for");
            assertThatThrownBy(() -> device.withOptions(options.withFormat(Format.FATBIN))
                            .kernel(source))
                    .isInstanceOf(CompileException.class);
        }
    }
}
