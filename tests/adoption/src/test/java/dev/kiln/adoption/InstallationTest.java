package dev.kiln.adoption;

import static dev.kiln.adoption.Dist.FOLDER;
import static dev.kiln.adoption.Dist.WORK;
import static dev.kiln.adoption.Dist.quietly;
import static dev.kiln.adoption.Dist.shell;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class InstallationTest {
    private static final Path KILN = FOLDER.resolve("bin/kiln");

    @Test
    void theScriptBuildsOnceAndKeepsItsMessagesOffStdout() {
        assertThat(Dist.SCRIPT_RUNS.getFirst().output()).matches("kiln [0-9.]+\n");
        assertThat(Dist.SCRIPT_RUNS.getFirst().err()).contains("Building");
        assertThat(quietly(Dist.SCRIPT_RUNS.getLast())).startsWith("kiln ");
    }

    @Test
    void theDemoRunsWithNoCheckoutAndNoToolkit() {
        assertThat(quietly(shell(WORK, "KILN_TOOLKITS= \"$1\" demo", KILN))).contains("OK");
    }

    @Test
    void javaSourceRunsThroughALinkToTheLauncher() throws IOException {
        Files.writeString(
                WORK.resolve("Twice.java"),
                "class Twice { static void twice(int[] x) { x[dev.kiln.gpu.Gpu.globalIdX()] *= 2; } }");
        Files.createSymbolicLink(WORK.resolve("link"), KILN);
        assertThat(quietly(shell(WORK, "./link run Twice.java --kernel twice --block 2 --print 0 'i32[2]=3,4'")))
                .isEqualTo("6\n8");
    }

    @Test
    void theAheadOfTimeCacheIsUsed() {
        assertThat(quietly(shell(WORK, "KILN_JAVA_OPTS=-Xlog:class+load \"$1\" --version | grep cli.Main", KILN)))
                .contains("dev.kiln.cli.Main source: shared objects file");
    }

    @Test
    void aCopyRunsInAnotherPlace() {
        assertThat(quietly(shell(WORK, "cp -R \"$1\" elsewhere; elsewhere/bin/kiln demo", FOLDER)))
                .contains("OK");
    }

    @Test
    void anOlderInstallationsJarsAreRemovedAndNothingElse() throws IOException {
        assertThat(Dist.names(FOLDER.resolve("lib"))).contains("mine").doesNotContain("old.jar");
    }

    @Test
    void theRepositoryHoldsWhatTheBomListsWithSourcesAndJavadoc() throws IOException {
        Path group = Dist.REPOSITORY.resolve("dev/kiln");
        String version = Dist.names(group.resolve("kiln-bom")).getFirst();
        String bom = Files.readString(group.resolve("kiln-bom/" + version + "/kiln-bom-" + version + ".pom"));
        List<String> jars = Dist.names(group).stream()
                .filter(name -> !name.equals("kiln-bom") && !name.equals("kiln-parent"))
                .toList();
        assertThat(jars).hasSize(bom.split("<dependency>", -1).length).contains("kiln-maven-plugin");
        for (String name : jars) {
            String stem = name + "-" + version;
            assertThat(Dist.names(group.resolve(name).resolve(version)))
                    .contains(stem + ".jar", stem + "-sources.jar", stem + "-javadoc.jar");
            if (!name.equals("kiln-maven-plugin")) {
                assertThat(bom).contains(">" + name + "<");
            }
        }
    }
}
