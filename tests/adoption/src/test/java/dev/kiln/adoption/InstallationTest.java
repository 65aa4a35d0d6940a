package dev.kiln.adoption;

import static dev.kiln.adoption.Dist.FOLDER;
import static dev.kiln.adoption.Dist.WORK;
import static dev.kiln.adoption.Dist.quietly;
import static dev.kiln.adoption.Dist.shell;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class InstallationTest {
    private static final Path KILN = FOLDER.resolve("bin/kiln");
    private static final Pattern PAGE = Pattern.compile("(?:[\\w.]+/)?(dev/.*?)(?:/class-use)?/[^/]+\\.html");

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
    void jshellRunsAPipelineAndSeesAMethodThatIsTypedAgain() throws IOException {
        Files.writeString(WORK.resolve("session.jsh"), """
                var x = dev.kiln.Kiln.defaultDevice().upload(new int[] {1, 2, 3})
                int f(int v) { return v * v; }
                System.out.println(dev.kiln.parallel.Parallel.ints(x).map(v -> f(v)).sum())
                int f(int v) { return v + 100; }
                System.out.println(dev.kiln.parallel.Parallel.ints(x).map(v -> f(v)).sum())
                class K { static void k(int[] a) { a[0] = 4; } }
                x.device().kernel(K::k).launch(dev.kiln.runtime.Grid.blocks(1), x)
                class K { static void k(int[] a) { a[0] *= 5; } }
                x.device().kernel(K::k).launch(dev.kiln.runtime.Grid.blocks(1), x)
                System.out.println(x.toIntArray()[0])
                /exit
                """);
        String line = """
                "$JAVA_HOME/bin/jshell" -J-Djava.util.prefs.userRoot=preferences -{J,R}-XX:TieredStopAtLevel=1 \\
                    --class-path "$1/lib/*" -R--enable-native-access=ALL-UNNAMED session.jsh
                """;
        assertThat(shell(WORK, line, FOLDER).output()).isEqualTo("14\n306\n20\n");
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

    @Test
    void theJavadocCoversThePackagesThatAModuleExportsToAllAndNoOthers() throws IOException {
        Set<String> all = new HashSet<>();
        try (var files = Files.walk(Dist.REPOSITORY)) {
            for (Path javadoc : files.filter(file -> file.toString().endsWith("-javadoc.jar"))
                    .toList()) {
                Path jar = Path.of(javadoc.toString().replace("-javadoc.jar", ".jar"));
                ModuleDescriptor module =
                        ModuleFinder.of(jar).findAll().iterator().next().descriptor();
                Set<String> documented = documentedPackages(javadoc);
                assertThat(documented)
                        .as(module.name())
                        .isEqualTo(module.isAutomatic() ? Set.of("dev.kiln.maven") : exportedToAll(module));
                all.addAll(documented);
            }
        }
        assertThat(all).contains("dev.kiln", "dev.kiln.gpu", "dev.kiln.runtime.spi");
    }

    private static Set<String> exportedToAll(ModuleDescriptor module) {
        return module.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(toSet());
    }

    /** A page's path is its module, if it has one, and then its package's folders. */
    private static Set<String> documentedPackages(Path javadoc) throws IOException {
        try (var jar = new ZipFile(javadoc.toFile())) {
            return jar.stream()
                    .map(entry -> PAGE.matcher(entry.getName()))
                    .filter(Matcher::matches)
                    .map(page -> page.group(1).replace('/', '.'))
                    .collect(toSet());
        }
    }
}
