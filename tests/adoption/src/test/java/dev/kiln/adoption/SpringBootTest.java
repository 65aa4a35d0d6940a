package dev.kiln.adoption;

import static dev.kiln.adoption.Dist.quietly;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An executable jar, in which neither Kiln's jars nor the program's classes are files. */
class SpringBootTest {
    @Test
    void everyKindOfKernelRunsAndIsCachedForTheNextRun() throws IOException {
        Project app = Project.copyOf("spring-boot");
        app.maven("package").output();
        expect(
                app,
                "prebuilt [1, 8, 27]",
                "cached 0",
                "method [1, 8, 27]",
                "lambda [6, 7, 8]",
                "source [6, 6, 6]",
                "caller [11, 18, 37]",
                "cached 4",
                "cuda [-1, -2, -3]",
                "pipeline 35",
                "tiles [14.0, 32.0, 32.0, 77.0]",
                "jvm-method [1, 8, 27]",
                "jvm-source [6, 6, 6]",
                "isolated-method [1, 8, 27]",
                "isolated-source [6, 6, 6]",
                "isolated-cuda [-1, -2, -3]",
                "lines " + app.folder().toRealPath().resolve("src/main/java/com/example/Kernels.java"));

        // As users start it, with no option for the JVM.
        List<String> again = run(app, "", "cached method source jvm-method cached");
        String cached = again.getFirst();
        assertThat(again)
                .containsExactly(cached, "method [1, 8, 27]", "source [6, 6, 6]", "jvm-method [1, 8, 27]", cached);
    }

    /** Each line starts with the name of the step that prints it. */
    private static void expect(Project app, String... lines) {
        String steps = Stream.of(lines)
                .map(line -> line.substring(0, line.indexOf(' ')))
                .collect(joining(" "));
        assertThat(run(app, Project.SHORT_LIVED, steps)).containsExactly(lines);
    }

    private static List<String> run(Project app, String options, String steps) {
        return quietly(app.shell("\"$JAVA_HOME/bin/java\" $1 -jar target/spring-boot-1.jar $2", options, steps))
                .lines()
                .toList();
    }
}
