package dev.kiln.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void escapesWhatJsonReserves() {
        assertThat(Json.of(Map.of("a\"b", List.of(1, "c\\d\né", Map.of())))).isEqualTo("""
                {
                  "a\\"b": [
                    1,
                    "c\\\\d\\u000aé",
                    {}
                  ]
                }""");
    }
}
