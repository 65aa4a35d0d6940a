package dev.kiln.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignatureTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            index                                      | i64                        | 8  | 1
            ui8                                        | i8                         | 1  | 1
            !llvm.ptr<1>                               | ptr                        | 8  | 1
            readonly ptr<f32>                          | readonly ptr<f32>          | 8  | 1
            array<i16>                                 | array<i16>                 | 16 | 2
            view<f64>                                  | view<f64>                  | 16 | 2
            fault                                      | fault                      | 8  | 1
            struct<i8,f64,i16>                         | struct<i8, f64, i16>       | 24 | 1
            struct<i8,struct<i8,f64>,i1>               | struct<i8, struct<i8, f64>, i1> | 32 | 1
            struct<struct<i32>,f32>                    | struct<i32, f32>           | 8  | 1
            vector<3xf32>                              | vector<3xf32>              | 16 | 1
            bytes<32,16>                               | bytes<32, 16>              | 32 | 1
            memref<f32>                                | memref<f32>                | 24 | 3
            memref< 4 x ? x index, 1 >                 | memref<4x?xi64>            | 56 | 7
            memref<8xf16, #gpu.address_space<global>>  | memref<8xf16>              | 40 | 5
            bare memref<4x8xf32>                       | bare memref<4x8xf32>       | 8  | 1
            memref<4xf32, strided<[-1], offset: ?>>    | memref<4xf32, strided<[-1], offset: ?>> | 40 | 5
            """)
    void readsEachKindOfParameter(String text, String printed, int size, int nativeCount) {
        Parameter parameter = Parameter.parseList(text).getFirst();

        assertThat(parameter).hasToString(printed);
        assertThat(parameter.size()).isEqualTo(size);
        assertThat(parameter.nativeCount()).isEqualTo(nativeCount);
        assertThat(Parameter.parseList(printed)).containsExactly(parameter);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float                                | unknown type 'float'
            i32,                                 | expected a type
            i32 i32                              | column 5
            memref<*xf32>                        | unranked
            memref<4x8xf32, strided<[1]>>        | needs as many strides
            memref<4xf32, affine_map<(d) -> (d)>> | expected strided
            memref<9999999999x9999999999xf32>    | too large
            memref<9999999999999999999xf32>      | too large
            bare memref<?xf32>                   | not static
            vector<8xi1>                         | no vector of 8 i1
            bytes<8, 3>                          | alignment 3
            """)
    void refusesWithTheCause(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Parameter.parseList(text))
                .withMessageContaining(cause);
    }

    @Test
    void anIdentityLayoutIsRowMajorUpToTheFirstUnknownSize() {
        MemRefType type = MemRefType.of(ElementType.F32, 2, MemRefType.DYNAMIC, 3, 4);

        assertThat(IntStream.range(0, 4).mapToLong(type::stride)).containsExactly(MemRefType.DYNAMIC, 12L, 4L, 1L);
        assertThat(type.isStatic()).isFalse();
        assertThat(MemRefType.of(ElementType.F32, 4, 4).withLayout(2, 8, 1).isStatic())
                .isTrue();
    }

    @Test
    void argumentsArePackedAtTheirAlignments() {
        var kernel = KernelSignature.of("k", Parameter.parseList("i8, i64, i16, f64, ptr, i32, bytes<16, 16>, i8"));

        assertThat(IntStream.range(0, 8).map(kernel::offset)).containsExactly(0, 8, 16, 24, 32, 40, 48, 64);
        assertThat(kernel.argumentBytes()).isEqualTo(65);
    }

    @Test
    void aKernelIsFoundBySymbolOrSourceName() {
        List<KernelSignature> kernels = List.of(
                KernelSignature.of("_Z1", List.of()).withName("math::reduce<float, 4>"),
                KernelSignature.of("_Z2", List.of()).withName("a::scale"),
                KernelSignature.of("_Z3", List.of()).withName("b::scale"));
        var object = GpuObject.of(TargetAttribute.parse("host"), Format.BINARY, new byte[0], kernels);

        assertThat(object.kernel("_Z3")).isEqualTo(kernels.get(2));
        assertThat(object.kernel("math::reduce<float,4>")).isEqualTo(kernels.get(0));
        assertThatThrownBy(() -> object.kernel("scale")).hasMessageContainingAll("several", "_Z2", "_Z3");
        assertThatThrownBy(() -> object.kernel("a::scal")).hasMessageContaining("Did you mean 'a::scale'?");
    }
}
