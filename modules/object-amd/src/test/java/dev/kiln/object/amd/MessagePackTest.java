package dev.kiln.object.amd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessagePackTest {
    @ParameterizedTest
    @CsvSource({
        "7f,127", "e0,-32", "ccff,255", "cd0100,256", "ceffffffff,4294967295", "cf0000000100000000,4294967296",
        "d080,-128", "d1ff00,-256", "d2ffffffff,-1", "d3fffffffffffffffe,-2", "c2,false", "c3,true",
        "a2c3a9,\u00e9", "d90161,a", "da000161,a", "db0000000161,a", "9101,[1]", "dc000101,[1]",
        "dd0000000101,[1]", "81a16101,{a=1}", "de0001a16101,{a=1}", "df00000001a16101,{a=1}"
    })
    void readsEachEncoding(String hex, String expected) {
        assertThat(read(hex)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c0", "c402ffff", "c70105ff", "ca3f800000", "cb3ff0000000000000", "d401ff", "d601ffffffff"})
    void stepsOverWhatItDoesNotNeed(String hex) {
        assertThat(((List<?>) read("92" + hex + "2a")).getLast()).isEqualTo(42L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "cd01", "a361", "ddffffffff", "db7fffffff", "81a161"})
    void refusesAFalseLength(String hex) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(hex)).withMessageContaining("ends too soon");
    }

    @Test
    void limitsDepth() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("91".repeat(100_000)))
                .withMessageContaining("nested");
    }

    @Test
    void limitsSize() {
        int count = MessagePack.MAX_VALUES;
        ByteBuffer zeros = ByteBuffer.allocate(5 + count).put((byte) 0xdd).putInt(count);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> MessagePack.read(zeros.rewind()))
                .withMessageContaining("values");
    }

    private static Object read(String hex) {
        return MessagePack.read(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }
}
