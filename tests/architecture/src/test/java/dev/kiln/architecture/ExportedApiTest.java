package dev.kiln.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import org.junit.jupiter.api.Test;

/** Programs written against a release keep working, so the exported API may only grow. */
class ExportedApiTest {
    private static final Path RECORDED = Path.of("api.txt");
    private static final Path CURRENT = Path.of("target", "api.txt");

    @Test
    void matchesTheRecordedListing() throws IOException, ReflectiveOperationException {
        SortedSet<String> current = ApiListing.ofClassPath();
        Files.write(CURRENT, current);
        List<String> recorded = Files.readAllLines(RECORDED);

        assertThat(recorded).anyMatch(line -> line.startsWith("dev.kiln.Kiln: "));
        assertThat(recorded.stream().filter(line -> !current.contains(line)))
                .as("released API that is gone or changed, which breaks users' programs")
                .isEmpty();
        assertThat(current.stream().filter(line -> !recorded.contains(line)))
                .as(
                        "new API. If it is meant to stay for good, and adds no abstract method to a type that users"
                                + " implement, copy %s over %s",
                        CURRENT.toAbsolutePath(), RECORDED)
                .isEmpty();
    }
}
