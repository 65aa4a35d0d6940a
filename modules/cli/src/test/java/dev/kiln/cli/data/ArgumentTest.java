package dev.kiln.cli.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i8=-128                  | -128
            I16=+32767               | 32767
            i64=-9223372036854775808 | -9223372036854775808
            f32=1.5                  | 1.5
            f32=-0                   | -0.0
            f32=1.00000017881393432617187499 | 1.0000001
            f64=0.1                  | 0.1
            f64=-inf                 | -Infinity
            f32=NaN                  | NaN
            f16=1                    | 15360
            """)
    void readsScalars(String text, String boxed) {
        assertThat(((Argument.Scalar) Argument.parse(text)).box()).hasToString(boxed);
    }

    @Test
    void readsBuffers() {
        var iota = (Argument.Literal) Argument.parse("f32[4x8]=iota");
        assertThat(iota.shape()).containsExactly(4L, 8L);
        assertThat(iota.element().applyAsLong(31)).isEqualTo(Float.floatToRawIntBits(31));
        assertThat(((Argument.Literal) Argument.parse("i32[3]=7,8,9")).element().applyAsLong(2))
                .isEqualTo(9);
        assertThat(((Argument.Literal) Argument.parse("i32[3]=-7")).element().applyAsLong(2))
                .isEqualTo(-7);
        assertThat(Argument.parse("a=b[1], c.NPY")).isEqualTo(new Argument.Npy(Path.of("a=b[1], c.NPY")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i8=128                   | -128 to 127
            i32=3000000000           | out of range for i32
            i64=9223372036854775808  | out of range for i64
            f16=70000                | out of range for f16
            f32=1e39                 | out of range for f32
            i32=1.5                  | not a whole number
            f32=                     | not a number
            u32=1                    | unknown type 'u32'
            i32[3]=1,2               | 3 elements and 2 values
            i32[-1]=0                | negative
            i32[4x]=0                | not a shape
            i32[9999999999x9999999999]=0 | too large
            f32[4]                   | write a scalar
            f32[4=0                  | write a scalar
            5                        | write a scalar
            """)
    void refusesByCause(String text, String message) {
        assertThatThrownBy(() -> Argument.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
