package dev.kiln.cli.data;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyTest {
    /** Lays a file out as NumPy's format description says. */
    static byte[] file(int version, String header, byte[] data) {
        ByteBuffer file = ByteBuffer.allocate((version == 1 ? 10 : 12) + header.length() + data.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', (byte) version, 0});
        if (version == 1) {
            file.putShort((short) header.length());
        } else {
            file.putInt(header.length());
        }
        return file.put(header.getBytes(US_ASCII)).put(data).array();
    }

    @ParameterizedTest
    @CsvSource({"1, <, False", "1, >, False", "2, <, True", "3, >, True"})
    void readsEitherByteOrderAndEitherLayout(int version, String order, String fortran) {
        ByteBuffer data =
                ByteBuffer.allocate(48).order(order.equals("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        short[] expected = new short[24];
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 3; j++) {
                for (int k = 0; k < 4; k++) {
                    short value = (short) (-1000 * i + 300 * j + k);
                    expected[i * 12 + j * 4 + k] = value;
                    data.putShort(2 * (fortran.equals("True") ? i + 2 * j + 6 * k : i * 12 + j * 4 + k), value);
                }
            }
        }
        String header = "{'descr': '" + order + "i2', 'fortran_order': " + fortran + ", 'shape': (2, 3, 4), }\n";
        HostArray array = NpyReader.parse(MemorySegment.ofArray(file(version, header, data.array())));
        assertThat(array.shape).containsExactly(2, 3, 4);
        assertThat(array.data.toArray(ValueLayout.JAVA_SHORT_UNALIGNED)).isEqualTo(expected);
    }

    @Test
    void writesTheHeaderThatNumpyDoes() {
        String fields = "{'descr': '<f2', 'fortran_order': False, 'shape': (5,), }";
        assertThat(NpyFormat.header(Dtype.of(ElementType.F16), new long[] {5}))
                .isEqualTo(file(1, fields + " ".repeat(117 - fields.length()) + "\n", new byte[0]));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            '<c8'           | (1,)  | dtype 'c8'
            '<b4'           | (2,)  | dtype 'b4'
            [('a', '<f4')]  | (2,)  | structured
            '<f4'           | (3,)  | truncated
            '<f4'           | ()    | too long
            '<f4'           | (-2,) | negative
            """)
    void refusesByName(String descr, String shape, String message) {
        byte[] file = file(1, "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", new byte[8]);
        assertThatThrownBy(() -> NpyReader.parse(MemorySegment.ofArray(file))).hasMessageContaining(message);
    }
}
