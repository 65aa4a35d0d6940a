package dev.kiln.rocdl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LldTest {
    @TempDir
    Path folder;

    @Test
    void passesOptionsOnAndReportsWhatTheLinkerSays() {
        assertThat(Amd.compile(Amd.BLOCK_SUM, "gfx942", Amd.HSACO.withToolOptions(List.of("-z", "odd")))
                        .warnings()
                        .toString())
                .contains("unknown -z value: odd");
        assertThatThrownBy(() -> Amd.compile(Amd.BLOCK_SUM, "gfx942", Amd.HSACO.withToolOptions(List.of("--odd"))))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("ld.lld", "--odd");
    }

    @Test
    void noUndefinedSymbolGetsPastTheLinker() {
        // The optimiser cannot see a name in assembly, and lld accepts one that is weak.
        String ir = "module asm \".weak ghost\\0A.data\\0A.quad ghost\\0A.text\"\n" + Amd.kernel("");

        assertThatThrownBy(() -> Amd.compile(ir, "gfx942")).hasMessageContaining("undefined: ghost");
    }

    @Test
    void usesTheLinkerOfTheToolkitOnlyWhenItLinks() throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("llvm/bin")).resolve("ld.lld"), "not a program");
        CompileOptions options = Amd.HSACO.withToolkit(folder);

        assertThatThrownBy(() -> Amd.compile(Amd.BLOCK_SUM, "gfx942", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("cannot start " + folder);
        assertThat(Amd.compile(Amd.BLOCK_SUM, "gfx942", options.withFormat(Format.ASSEMBLY))
                        .size())
                .isPositive();
    }

    @Test
    void anInterruptEndsALinkerThatDoesNotReadItsInput() throws Exception {
        Path reading = folder.resolve("reading");
        Path linker = Files.writeString(
                Files.createDirectory(folder.resolve("bin")).resolve("ld.lld"),
                "#!/bin/sh\nhead -c 1 > '" + reading + "'\nexec sleep 600\n");
        assertThat(linker.toFile().setExecutable(true)).isTrue();
        String larger = "@g = addrspace(1) global [999999 x i8] c\"" + "x".repeat(999_999) + "\"\n"
                + Amd.kernel("store ptr addrspace(1) @g, ptr %p");
        var compile = new FutureTask<>(() -> Amd.compile(larger, "gfx942", Amd.HSACO.withToolkit(folder)));
        Thread thread = Thread.ofPlatform().start(compile);
        while (reading.toFile().length() == 0 && thread.isAlive()) {
            Thread.sleep(10);
        }

        thread.interrupt();

        assertThatThrownBy(compile::get).hasMessageContaining("interrupted while waiting for the linker");
    }

    @Test
    void leavesNoProcessOrFileBehind() throws Exception {
        Amd.compile(Amd.BLOCK_SUM, "gfx942");
        String temporary = System.setProperty("java.io.tmpdir", folder.toString());
        try {
            Amd.compile(Amd.BLOCK_SUM, "gfx942");
            assertThatThrownBy(() -> Amd.compile("not IR", "gfx942")).isInstanceOf(CompileException.class);
        } finally {
            System.setProperty("java.io.tmpdir", temporary);
        }

        for (ProcessHandle child : ProcessHandle.current().children().toList()) {
            child.onExit().get(1, TimeUnit.MINUTES);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void compilesAtOnceGiveEqualObjects() {
        assertThat(IntStream.range(0, 6)
                        .parallel()
                        .mapToObj(_ -> Amd.compile(Amd.BLOCK_SUM, "gfx1100"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void reportsEachStepAndTheAssembly() {
        List<String> seen = new ArrayList<>();
        CompileOptions options = CompileOptions.defaults()
                .withTimeListener((step, _, _) -> seen.add(step))
                .withStageListener(Stage.ISA, (_, _, text) -> assertThat(text).contains("s_endpgm"));

        Amd.compile(Amd.BLOCK_SUM, "gfx942", options);

        assertThat(seen).containsExactly("parse", "link", "optimize", "emit", "lld", "pack");
    }
}
