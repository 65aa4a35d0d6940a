package dev.kiln.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.kiln.e2e.manual.Page.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The samples and links of README.md and docs. */
class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    @TempDir
    Path work;

    @TestFactory
    List<DynamicTest> everySampleGivesWhatItStates() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Page page : Page.all()) {
            for (Block block : page.blocks()) {
                if (!block.excused()) {
                    tests.add(dynamicTest(
                            block.place(), () -> Samples.check(page, block, Files.createTempDirectory(work, null))));
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        int links = 0;
        for (Page page : Page.all()) {
            for (Matcher link = LINK.matcher(page.prose()); link.find(); links++) {
                Path file = link.group(1).isEmpty() ? page.path() : page.path().resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(file) || (anchor != null && !anchors(file).contains(anchor))) {
                    broken.add(page.name() + ": " + link.group().substring(1));
                }
            }
        }
        assertThat(links).isPositive();
        assertThat(broken).isEmpty();
    }

    /** Spells each heading as GitHub does. */
    private static List<String> anchors(Path file) throws IOException {
        return HEADING.matcher(Page.read(file).prose())
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
