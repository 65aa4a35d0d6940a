package dev.kiln.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class NamedModuleRecordTest extends OnFakeDevice {
    @TempDir
    Path folder;

    @Test
    void aRecordMustBePublicOrItsPackageOpen() throws Exception {
        ModuleLayer.Controller layer = compileModule();
        Class<?> values = layer.layer().findLoader("app").loadClass("app.Values");
        Kernel kernel = kernel("struct<i32, f32>");
        kernel.launch(ONE, values.getField("SHOWN").get(null));
        assertThat(context.lastArguments.getInt(0)).isEqualTo(1);

        Object hidden = values.getField("HIDDEN").get(null);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(ONE, hidden))
                .withMessageContainingAll("app.Values$Hidden", "opens app to dev.kiln.runtime;", "module app");
        layer.addOpens(values.getModule(), "app", Kernel.class.getModule());
        kernel.launch(ONE, hidden);
        assertThat(context.lastArguments.getInt(0)).isEqualTo(3);
    }

    private ModuleLayer.Controller compileModule() throws IOException {
        Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module app { exports app; }");
        Path source = Files.writeString(folder.resolve("Values.java"), """
                package app;
                public class Values {
                    public record Shown(int a, float b) {}
                    record Hidden(int a, float b) {}
                    public static final Object SHOWN = new Shown(1, 2), HIDDEN = new Hidden(3, 4);
                }
                """);
        Path classes = folder.resolve("classes");
        String[] arguments = {"-d", classes.toString(), descriptor.toString(), source.toString()};
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        ModuleLayer boot = ModuleLayer.boot();
        return ModuleLayer.defineModulesWithOneLoader(
                boot.configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), List.of("app")),
                List.of(boot),
                null);
    }
}
