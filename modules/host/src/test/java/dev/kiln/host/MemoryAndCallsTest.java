package dev.kiln.host;

import static dev.kiln.host.Host.each;
import static dev.kiln.host.Host.kernelText;
import static dev.kiln.host.Host.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class MemoryAndCallsTest {
    record Pair(int first, long second) {}

    @Test
    void structsArriveByValueAndEachThreadHasItsOwnCopy() {
        String ir = """
                declare i32 @kiln.thread_id.x()
                define void @test(i8 %tag, ptr byval({ i32, i64 }) align 8 %copy, { i32, i64 } %value, ptr %out) "kiln.kernel" {
                  %t = call i32 @kiln.thread_id.x()
                  %old = load volatile i32, ptr %copy
                  store volatile i32 -1, ptr %copy
                  %wide = extractvalue { i32, i64 } %value, 1
                  %second = trunc i64 %wide to i32
                  %small = sext i8 %tag to i32
                  %part = add i32 %old, %second
                  %sum = add i32 %part, %small
                  %slot = getelementptr i32, ptr %out, i32 %t
                  store i32 %sum, ptr %slot
                  ret void
                }
                """;
        try (var device = Host.open(32);
                var out = device.allocate(ElementType.I32, 40)) {
            Host.kernel(device, ir)
                    .launch(Grid.blocks(1).withBlock(40), (byte) 3, new Pair(20, 7), new Pair(9, 100), out);
            assertThat(out.toIntArray()).containsOnly(123);
        }
    }

    @Test
    void globalsAreReachableAndAtomicAcrossCores() {
        String ir = kernelText(
                "atomicrmw fadd ptr addrspace(1) @free, float 1.0 syncscope(\"workgroup\") monotonic",
                "@free = addrspace(1) global float 5.0");
        try (var device = Host.open(32);
                var data = device.allocate(ElementType.I32, 1 << 18);
                var module = device.load(Host.binary(Host.compile(ir)))) {
            module.kernel("test").launch(Grid.cover(1 << 18), data);
            device.synchronize();
            assertThat(module.global("free", ElementType.F32).toFloatArray()).containsExactly(5 + (1 << 18));
        }
    }

    @Test
    void recursionHeapAndFunctionsNamedLikeLibc() {
        int[] got = run(2, 10, """
                %cell = call ptr @malloc(i64 4)
                %sum = call i32 @memcpy(i32 %x)
                store volatile i32 %sum, ptr %cell
                %back = load volatile i32, ptr %cell
                call void @free(ptr %cell)
                store i32 %back, ptr %mine
                """, """
                declare ptr @malloc(i64)
                declare void @free(ptr)
                define i32 @memcpy(i32 %n) {
                  %last = icmp eq i32 %n, 0
                  br i1 %last, label %base, label %step
                base:
                  %t = call i32 @kiln.thread_id.x()
                  ret i32 %t
                step:
                  %m = sub i32 %n, 1
                  %rest = call i32 @memcpy(i32 %m)
                  %sum = add i32 %rest, %n
                  ret i32 %sum
                }
                """);
        assertThat(got).isEqualTo(each(20, i -> i * (i + 1) / 2 + i % 10));
    }

    @Test
    void halfFloatsAndWideIntegersFindTheirHelpers() {
        int[] got = run(1, 50, """
                %real = sitofp i32 %x to double
                %third = fdiv double %real, 3.0
                %half = fptrunc double %third to half
                %root = call half @llvm.sqrt.f16(half %half)
                %bits = bitcast half %root to i16
                %wide = zext i16 %bits to i128
                %high = shl i128 %wide, 90
                %x.wide = zext i32 %x to i128
                %divisor = add i128 %x.wide, 1000003
                %rest = urem i128 %high, %divisor
                %result = trunc i128 %rest to i32
                store i32 %result, ptr %mine
                """, "");
        assertThat(got).isEqualTo(each(50, i -> {
            float third = Float.float16ToFloat(Float.floatToFloat16(i / 3f));
            long rest = Float.floatToFloat16((float) Math.sqrt(third));
            for (int bit = 0; bit < 90; bit++) {
                rest = 2 * rest % (i + 1_000_003);
            }
            return (int) rest;
        }));
    }

    @Test
    void vprintfWritesToStandardOutput() {
        var out = new ByteArrayOutputStream();
        PrintStream before = System.out;
        System.setOut(new PrintStream(out, true, UTF_8));
        try {
            int[] got = run(1, 1, """
                    %count = call i32 @vprintf(ptr @format, ptr @values)
                    store i32 %count, ptr %mine
                    """, """
                    declare i32 @vprintf(ptr, ptr)
                    @format = constant [35 x i8] c"%d %7.2f %s %*x %llu 100%% %n %c!\\0A\\00"
                    @word = constant [3 x i8] c"hi\\00"
                    @values = constant { i32, double, ptr, i32, i32, i64, i32 }
                            { i32 -4, double 2.5, ptr @word, i32 3, i32 255, i64 -1, i32 65 }
                    """);
            assertThat(got).containsExactly(7);
        } finally {
            System.setOut(before);
        }
        assertThat(out.toString(UTF_8)).isEqualTo("-4    2.50 hi  ff 18446744073709551615 100% %n A!\n");
    }
}
