package dev.kiln.e2e.javakernels;

import static dev.kiln.e2e.javakernels.OtherTargetsTest.compile;
import static dev.kiln.e2e.javakernels.OtherTargetsTest.method;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.javakernels.RecordBuffersTest.Inner;
import dev.kiln.e2e.javakernels.RecordBuffersTest.Mixed;
import dev.kiln.e2e.javakernels.RecordBuffersTest.Particle;
import dev.kiln.gpu.Gpu;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records and shared arrays as a C compiler and the GPUs' back ends see them. */
class DataOnOtherTargetsTest {
    @ParameterizedTest
    @ValueSource(strings = {"x86_64-linux-gnu", "nvptx64", "amdgcn"})
    void aRecordIsLaidOutAsClangLaysOutItsStruct(String triple, @TempDir Path folder) throws IOException {
        ElementType type;
        try (var device = Kiln.device("host");
                var buffer = device.allocate(Mixed.class, 1)) {
            type = buffer.type();
        }
        var source = new StringBuilder("""
                struct Inner { signed char tag; double weight; };
                struct Mixed {
                  _Bool flag; struct Inner inner; unsigned short letter; _Float16 half; int phase; long long id;
                  short small; __bf16 brain; float last;
                };
                """);
        String[] fields = "flag inner.tag inner.weight letter half phase id small brain last".split(" ", -1);
        for (int i = 0; i < fields.length; i++) {
            source.append("_Static_assert(__builtin_offsetof(struct Mixed, %s) == %d);\n"
                    .formatted(fields[i], type.layout().orElseThrow().offset(i)));
        }
        source.append("_Static_assert(sizeof(struct Mixed) == %d);\n".formatted(type.size()));
        Path file = Files.writeString(folder.resolve("mixed.c"), source);

        Run clang = Run.of(Needs.tool("clang-22"), "-cc1", "-triple", triple, "-std=c23", "-fsyntax-only", file);

        assertThat(clang.status()).as(clang.err()).isZero();
    }

    static void particles(Particle[] from, Particle[] to) {
        Particle p = from[Gpu.globalIdX()];
        to[Gpu.globalIdX()] = new Particle(p.y() + p.mass(), p.z(), p.x(), p.mass());
    }

    static void padded(Inner[] from, Inner[] to) {
        Inner inner = from[Gpu.globalIdX()];
        to[Gpu.globalIdX()] = new Inner((byte) (inner.tag() + 1), inner.weight() * inner.tag());
    }

    @ParameterizedTest
    @CsvSource({
        "particles, sm_90, (ld|st)\\.global\\S*, \\.v4\\..32",
        "padded, sm_90, (ld|st)\\.global\\S*, \\.v2\\..64",
        "particles, gfx942, global_(load|store)\\S*, dwordx4",
        "padded, gfx1100, global_(load|store)\\S*, b128"
    })
    void aRecordOf16BytesIsOneLoadAndOneStore(String kernel, String chip, String access, String wide) {
        var options = CompileOptions.defaults().withChecks(false).withFormat(Format.ASSEMBLY);
        byte[] code = Kiln.compiler()
                .compile(method(getClass(), kernel), TargetAttribute.parse(chip), options)
                .objects()
                .getFirst()
                .bytes();
        List<String> accesses = Pattern.compile(access)
                .matcher(new String(code, UTF_8))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(accesses).hasSize(2).allMatch(one -> one.matches(".*" + wide));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942", "gfx1100"})
    void arraysThatALaunchSizesAreReachedByTheInstructionsForSharedMemory(String chip) {
        String code = new String(
                compile(method(SharedArraysTest.class, "several"), chip, Format.ASSEMBLY)
                        .bytes(),
                UTF_8);
        assertThat(code).containsPattern("ld\\.shared|ds_(read|load)").doesNotContain("cvta.shared", "src_shared");
    }

    static void small(float[] x) {
        float[] tile = Gpu.sharedFloats(12288);
        tile[Gpu.threadIdX()] = x[0];
        Gpu.barrier();
        x[1] = tile[(int) x[2]];
    }

    static void largest(float[] x) {
        float[] tile = Gpu.sharedFloats(16384);
        tile[Gpu.threadIdX()] = x[0];
        Gpu.barrier();
        x[1] = tile[(int) x[2]];
    }

    /** Bare code for AMD has always had such an array as a variable. */
    @Test
    void largerConstantArraysAreDynamicOnlyWhereTheTargetNeedsThat() {
        var forAmd = compile(method(getClass(), "largest"), "gfx942", Format.BINARY)
                .kernels()
                .getFirst();
        assertThat(forAmd.toString()).endsWith("largest(array<f32>, fault)");
        assertThat(forAmd.number("shared-bytes")).hasValue(64 << 10);
        assertThat(compile(method(getClass(), "largest"), "sm_90", Format.ASSEMBLY)
                        .kernels()
                        .getFirst()
                        .toString())
                .contains("shared_offset");
    }

    @Test
    void constantArraysOfUpTo48KiBAskNothingOfTheLaunch() {
        var kernel = compile(method(getClass(), "small"), "gfx942", Format.BINARY)
                .kernels()
                .getFirst();
        assertThat(kernel.toString()).endsWith("small(array<f32>, fault)");
        assertThat(kernel.number("shared-bytes")).hasValue(48 << 10);
    }
}
