package dev.kiln.target.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IrTextLimitTest {
    private static final int MEBIBYTE = 1 << 20;

    /** Checks a text of four characters, repeated to this many mebicharacters. */
    private static void check(String four, Charset charset, int size) throws IOException {
        byte[] block = four.repeat(MEBIBYTE / 4).getBytes(charset);
        var blocks = Stream.generate(() -> new ByteArrayInputStream(block)).limit(size);
        IrTextLimit.check(
                "k.ll", (long) block.length * size, new SequenceInputStream(Collections.enumeration(blocks.toList())));
    }

    @Test
    void refusesTextThatIsOverTheLimit() {
        assertThatThrownBy(() -> check("; a\n", UTF_8, 129))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("k.ll", "128 MiB", "Split it");
        assertThatThrownBy(() -> check("; a\n", UTF_16LE, 200)).isInstanceOf(CompileException.class);
    }

    @Test
    void theLimitIsOnCharactersOfText() {
        assertThatCode(() -> {
                    check("; a\r\n", UTF_8, 128);
                    check("; \u6838\n", UTF_8, 128);
                    check(";\r\n\r\n\r\n", UTF_16LE, 128);
                    check("BC\u00c0\u00de", ISO_8859_1, 300);
                })
                .doesNotThrowAnyException();
    }
}
