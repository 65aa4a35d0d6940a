package dev.kiln.target.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolkitSearchTest {
    private static final CompileOptions DEFAULTS = CompileOptions.defaults();

    private Path folder;

    @BeforeEach
    void resolveLinks(@TempDir Path temporary) throws IOException {
        folder = temporary.toRealPath();
    }

    @Test
    void theOrderIsOptionPathVariablesAndFoldersNewestFirst() throws IOException {
        List<Path> expected = List.of(
                kit("option"),
                kit("path"),
                kit("root"),
                kit("home"),
                kit("kit-13.0"),
                kit("kit-12.10"),
                kit("kit-9.2"));
        ToolkitSearch search = search(Map.of(
                "PATH", folder + "/nothing::" + folder + "/path/bin",
                "KIT_HOME", folder + "/home",
                "KIT_ROOT", folder + "/root"));

        assertThat(search.roots(DEFAULTS.withToolkit(folder.resolve("option")))).isEqualTo(expected);
        assertThat(search.describe(DEFAULTS)).contains(folder + "/path", "PATH, KIT_ROOT, KIT_HOME", "kit-*");
    }

    @Test
    void eachPartComesFromTheFirstToolkitThatHasIt() throws IOException {
        Path first = kit("kit-2");
        Path library = Files.createFile(kit("kit-1").resolve("libx.so.12"));

        assertThat(search(Map.of()).find(DEFAULTS, "bin/tool")).hasValue(first.resolve("bin/tool"));
        assertThat(search(Map.of()).find(DEFAULTS, "lib/libx.so", "libx.so.*")).hasValue(library);
        assertThat(search(Map.of()).find(DEFAULTS, "liby.so")).isEmpty();
    }

    @Test
    void kilnToolkitsReplacesAllButTheOption() throws IOException {
        Path usual = kit("kit-1");
        Path listed = kit("listed");
        ToolkitSearch some = search(Map.of("KILN_TOOLKITS", folder + "/gone:" + listed, "PATH", usual + "/bin"));
        ToolkitSearch none = search(Map.of("KILN_TOOLKITS", "", "KIT_ROOT", usual.toString()));

        assertThat(some.roots(DEFAULTS)).containsExactly(listed);
        assertThat(none.roots(DEFAULTS.withToolkit(listed))).containsExactly(listed);
        assertThat(none.describe(DEFAULTS)).contains("no toolkit", "KILN_TOOLKITS");
    }

    @Test
    void aToolkitOptionThatDoesNotExistIsAnError() {
        assertThatThrownBy(() -> search(Map.of()).roots(DEFAULTS.withToolkit(folder.resolve("gone"))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(folder + "/gone does not exist");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec KIT/bin/tool \"$@\"",
                "exec \"KIT/bin/tool\" \"$@\"",
                "# not /gone/bin/tool any more\n'KIT/bin/tool' $*"
            })
    void aWrapperScriptLeadsToItsToolkit(String script) throws IOException {
        Path real = kit("real");
        Files.writeString(kit("far").resolve("bin/tool"), "#!/bin/sh\n" + script.replace("KIT", real.toString()));

        ToolkitSearch search = search(Map.of("PATH", folder + "/far/bin"));

        assertThat(search.roots(DEFAULTS)).containsExactly(real);
        assertThat(search.find(DEFAULTS, "bin/tool")).hasValue(folder.resolve("far/bin/tool"));
    }

    @Test
    void theOutermostWrapperIsRunAndTheInnermostToolkitIsSearched() throws IOException {
        Path real = kit("real");
        Path inner = script("inner/bin/tool", "exec " + real + "/bin/tool \"$@\"");
        Path outer = script("outer/bin/tool", "# " + folder + "/outer/bin/tool \nexec " + inner + " \"$@\"");
        ToolkitSearch search = search(Map.of("PATH", folder + "/outer/bin"));

        assertThat(search.roots(DEFAULTS)).containsExactly(real);
        assertThat(search.find(DEFAULTS, "bin/tool")).hasValue(outer);
        assertThat(search.find(DEFAULTS.withToolkit(real), "bin/tool")).hasValue(real.resolve("bin/tool"));
        assertThat(search(Map.of("PATH", folder + "/outer/bin", "KILN_TOOLKITS", real.toString()))
                        .find(DEFAULTS, "bin/tool"))
                .hasValue(real.resolve("bin/tool"));
    }

    @Test
    void aWrapperThatNamesNoProgramIsRunAndTheNextOnPathLeadsToTheToolkit() throws IOException {
        Path real = kit("real");
        Path library = Files.createFile(real.resolve("libx.so"));
        Path script = script("scripts/tool", "exec \"$REAL\" \"$@\"");
        Path launcher = Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("links")).resolve("tool"),
                Files.move(kit("cache").resolve("bin/tool"), folder.resolve("cache/bin/launcher")));

        for (Path wrapper : List.of(script, launcher)) {
            ToolkitSearch search = search(Map.of("PATH", wrapper.getParent() + ":" + real + "/bin"));
            assertThat(search.find(DEFAULTS, "bin/tool")).hasValue(wrapper);
            assertThat(search.find(DEFAULTS, "libx.so")).hasValue(library);
        }
    }

    @Test
    void anyProgramMayBeWrappedButNotByOneFromAnotherToolkit() throws IOException {
        Path real = kit("real");
        Path own = script("real/bin/packer", "");
        Path wrapper = script("near/packer", "exec " + own + " \"$@\"");
        script("far/packer", "exec " + script("old/bin/packer", "") + " \"$@\"");

        assertThat(search(Map.of("PATH", folder + "/near:" + real + "/bin")).find(DEFAULTS, "bin/packer"))
                .hasValue(wrapper);
        assertThat(search(Map.of("PATH", folder + "/far:" + real + "/bin")).find(DEFAULTS, "bin/packer"))
                .hasValue(own);
    }

    @Test
    void aWrappersFingerprintFollowsWhatItWraps() throws IOException {
        Path tool = kit("real").resolve("bin/tool");
        Path wrapper = script("far/tool", "exec " + tool + " \"$@\"");
        String before = Fingerprints.ofFile(wrapper);

        Files.writeString(tool, "upgraded");

        assertThat(Fingerprints.ofFile(wrapper)).isNotEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"with space", "a,b", "[x]{y}", "caf\u00e9", "\u5de5\u5177"})
    void anyNameWorksByEveryRoute(String name) throws IOException {
        assumeTrue(
                Charset.forName(System.getProperty("native.encoding"))
                        .newEncoder()
                        .canEncode(name),
                "needs a UTF-8 locale");
        Path root = kit(name);
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("links")).resolve("tool"), root.resolve("bin/tool"));
        Files.writeString(kit("far").resolve("bin/tool"), "#!/bin/sh\nexec \"" + root + "/bin/tool\" \"$@\"\n");

        for (Map<String, String> environment : List.of(
                Map.of("PATH", root + "/bin"),
                Map.of("PATH", folder + "/links"),
                Map.of("PATH", folder + "/far/bin"),
                Map.of("KIT_HOME", root.toString()),
                Map.of("KILN_TOOLKITS", root.toString()))) {
            assertThat(search(environment).find(DEFAULTS, "b*/tool")).hasValue(root.resolve("bin/tool"));
        }
    }

    private ToolkitSearch search(Map<String, String> environment) {
        return ToolkitSearch.of(List.of("tool"), List.of("KIT_ROOT", "KIT_HOME"), List.of(folder + "/kit-*"))
                .withEnvironment(environment);
    }

    private Path script(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, "#!/bin/sh\n" + text + "\n").toFile().setExecutable(true))
                .isTrue();
        return file;
    }

    private Path kit(String name) throws IOException {
        Path tool = Files.createDirectories(folder.resolve(name).resolve("bin")).resolve("tool");
        assertThat(Files.createFile(tool).toFile().setExecutable(true)).isTrue();
        return folder.resolve(name);
    }
}
