package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.TargetCode;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Methods that carry a target's own code, against their Java bodies on the JVM. */
class TargetCodeTest extends OnDevice {
    @TargetCode(
            target = "nvptx",
            minChip = "sm_61",
            assembly = "dp2a.lo.s32.s32 $0, $1, $2, $3;",
            constraints = "=r,r,r,r")
    static int dot2(int shorts, int bytes, int sum) {
        return sum + (short) shorts * (byte) bytes + (shorts >> 16) * (byte) (bytes >> 8);
    }

    @TargetCode(target = "nvptx", assembly = "mul24.lo.u32 $0, $1, $2;", constraints = "=r,r,r")
    @TargetCode(
            target = "rocdl",
            chips = {"gfx90a", "gfx942"},
            assembly = "v_mul_u32_u24_e64 $0, $1, $2",
            constraints = "=v,v,v")
    @TargetCode(target = "rocdl", minChip = "gfx1100", ir = """
            declare i32 @llvm.amdgcn.mul.u24(i32, i32)
            define i32 @multiply24(i32 %a, i32 %b) {
              %product = call i32 @llvm.amdgcn.mul.u24(i32 %a, i32 %b)
              ret i32 %product
            }""")
    static int multiply24(int a, int b) {
        return (a & 0xffffff) * (b & 0xffffff);
    }

    private static final String NARROW = """
            define i16 @helper(i8 %b) {
              %wide = sext i8 %b to i16
              ret i16 %wide
            }
            define i16 @narrow(i1 %flag, i8 %b, i16 %c, double %unused) {
              %wide = call i16 @helper(i8 %b)
              %result = select i1 %flag, i16 %wide, i16 %c
              ret i16 %result
            }""";

    @TargetCode(target = "host", ir = NARROW)
    @TargetCode(target = "nvptx", ir = NARROW)
    @TargetCode(target = "rocdl", ir = NARROW)
    static char narrow(boolean flag, byte b, char c, double unused) {
        return flag ? (char) b : c;
    }

    @TargetCode(
            target = "nvptx",
            assembly = "{ .reg .u64 at; mad.wide.s32 at, $1, 8, $0; st.u64 [at], $2; }",
            constraints = "l,r,l")
    @TargetCode(target = "host", ir = """
            define i64 @helper(i64 %x) {
              ret i64 %x
            }
            define void @put(ptr %array, i32 %index, i64 %value) {
              %at = getelementptr i64, ptr %array, i32 %index
              %same = call i64 @helper(i64 %value)
              store i64 %same, ptr %at
              ret void
            }""")
    static void put(long[] array, int index, long value) {
        array[index] = value;
    }

    @TargetCode(target = "nvptx", assembly = "add.s32 $0, $1, $2;", constraints = "=r,r,r")
    @TargetCode(target = "rocdl", minChip = "gfx1010", assembly = "v_add_nc_u32 $0, $1, $2", constraints = "=v,v,v")
    static byte carry(byte value, boolean one) {
        return (byte) (value + (one ? 1 : 0));
    }

    static void body(long a, long b, long[] out, int at) {
        out[at] = dot2((int) a, (int) b, 7);
        out[at + 1] = (long) multiply24((int) a, (int) b) + multiply24(3, 5);
        out[at + 2] = narrow(a < b, (byte) a, (char) b, 1.5);
        out[at + 5] = carry((byte) a, a < b);
        out[at + 3] = 1;
        put(out, at + 3, a);
        out[at + 4] = out[at + 3] + 1;
    }

    static void kernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        body(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void theCodeGivesWhatTheJavaBodyDoes() {
        assertSameAsJvm(
                device.kernel(TargetCodeTest::kernel),
                TargetCodeTest::body,
                0,
                1,
                -1,
                0x80,
                0x7fff8000,
                0x12345678,
                -77777);
    }

    private static final String TWO = "define i32 @which() {\n ret i32 2\n}";

    @TargetCode(target = "host", ir = TWO)
    @TargetCode(target = "nvptx", assembly = "mov.u32 $0, 2;", constraints = "=r")
    static int which() {
        return 1;
    }

    @Test
    @Compiled
    void theTargetsCodeRunsAndNoConstantOfTheJavaBodyIsFolded() {
        assertThat(which()).isEqualTo(1);
        assertThat(runBlock(device.kernel((int[] out) -> out[0] = which() == 1 ? 10 : 20), 1, 0))
                .containsExactly(20);
    }

    @TargetCode(
            target = "nvptx",
            minChip = "sm_80",
            assembly = "redux.sync.add.s32 $0, $1, 0xffffffff;",
            constraints = "=r,r")
    static int subgroupSum(int value) {
        int sum = value;
        for (int distance = 1; distance < Gpu.subgroupSize(); distance *= 2) {
            sum += Gpu.shuffleXor(sum, distance);
        }
        return sum;
    }

    static void sums(int[] data) {
        data[Gpu.globalIdX()] = subgroupSum(data[Gpu.globalIdX()]);
    }

    @Test
    void lanesRunConvergentCodeTogether() {
        int[] values = new int[device.info().subgroupSize()];
        Arrays.setAll(values, i -> i * i);
        assertThat(runBlock(device.kernel(TargetCodeTest::sums), values.length, values))
                .containsOnly(Arrays.stream(values).sum());
    }
}
