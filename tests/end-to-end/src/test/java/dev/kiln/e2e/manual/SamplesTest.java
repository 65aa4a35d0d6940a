package dev.kiln.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.e2e.manual.Page.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A result that is wrong, or that nothing would check, fails the manual's test. */
class SamplesTest {
    @TempDir
    Path work;

    @Test
    void rightResultsPass() {
        assertThatCode(() -> check("""
                ```java
                int six = 6; // line 1: half a dozen
                for (int i = 1; i < 3; i++) System.out.println(six * i); // 6, then 12
                System.out.println(List.of(1, 2, 3, 4)); // [1, ... 4]
                ```
                ```sh greet.sh
                echo hello
                ```
                ```console
                $ sh greet.sh
                hello
                $ echo 'error: no' >&2; false
                error: ...
                ```
                """)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            java    | System.out.println(6 * 7); // 43             | states~43~~but prints~42
            java    | System.out.println(6 * 7); // 4              | but prints~42
            java    | System.out.println(6 * 7); // 5...           | but prints~42
            java    | System.out.println(6 * 7);                   | but prints~42
            java    | if (false) System.out.println(1); // 1       | states~1
            java    | Objects.checkIndex(1, 1);                    | throws java.lang.IndexOutOfBoundsException
            java    | int product = 6 * 7; // 42                   | page.md:2: '42' may be a result
            java    | int product = 6 * 7; // that gives 42        | may be a result
            java    | boolean less = 6 < 7; // true                | may be a result
            java    | int six = 6; // line 2                       | is another line
            console | $ echo 41~41~$ echo 42~43                    | but prints~42
            console | $ echo warning >&2                           | but prints~warning
            console | $ false                                      | exits with 1
            console | 42                                           | must start with a command
            sh      | $ echo 42~42                                 | may state a result
            cpp     | printf("42"); // 42                          | may state a result
            ''      | 42                                           | may state a result
            """)
    void anyOtherFails(String language, String sample, String message) {
        assertThatThrownBy(() -> check("```" + language + "\n" + sample.replace('~', '\n') + "\n```\n"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(message.replace('~', '\n'));
    }

    @Test
    void anExcuseCoversOneBlock() {
        var page = new Page(Path.of("page.md"), "<!-- Not run: it needs a GPU. -->\n```\n1\n```\n\n```\n2\n```\n");
        assertThat(page.blocks()).extracting(Block::excused).containsExactly(true, false);
    }

    private void check(String text) throws IOException, ReflectiveOperationException {
        var page = new Page(Path.of("page.md"), text);
        assertThat(page.blocks()).isNotEmpty();
        for (Block block : page.blocks()) {
            Samples.check(page, block, Files.createTempDirectory(work, null));
        }
    }
}
