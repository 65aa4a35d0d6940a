package dev.kiln.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordsTest {
    @Test
    void splitsLikeAShellAndExpandsNothing() {
        assertThat(Words.split("  -v  'a b' \"c 'd'\" e\\ f '' $HOME `id` *;x ", "--opts"))
                .containsExactly("-v", "a b", "c 'd'", "e f", "", "$HOME", "`id`", "*;x");
        assertThat(Words.split(" ", "--opts")).isEmpty();
        assertThatThrownBy(() -> Words.split("-v 'a", "--opts")).hasMessageContaining("does not close it");
    }

    @Test
    void readsSeconds() {
        assertThat(Words.seconds("0.25", "t")).isEqualTo(Duration.ofMillis(250));
        assertThat(Words.seconds("1e99", "t")).isPositive();
        for (String bad : List.of("0", "-1", "NaN", "5s", "")) {
            assertThatThrownBy(() -> Words.seconds(bad, "t")).isInstanceOf(UsageException.class);
        }
    }
}
