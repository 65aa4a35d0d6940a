package dev.kiln.host;

import static dev.kiln.host.Host.each;
import static dev.kiln.host.Host.kernelText;
import static dev.kiln.host.Host.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadKernelTest {
    private static final String HELPERS = """
            @message = constant [6 x i8] c"i < n\\00"
            @file = constant [5 x i8] c"a.cu\\00"
            declare void @__assertfail(ptr, ptr, i32, ptr, i64)
            define i32 @deep(i32 %n) {
              %m = add i32 %n, 1
              %r = call i32 @deep(i32 %m)
              store volatile i32 %r, ptr @sink
              ret i32 %r
            }
            @sink = global i32 0
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            call void @llvm.trap()                                                   | executed a trap
            unreachable ;; dead:                                                     | unreachable
            call i32 @deep(i32 %x)                                                   | ran out of stack
            %n = shl i32 %x, 22 ;; %a = alloca i64, i32 %n ;; store volatile i8 0, ptr %a | ran out of stack
            call void @__assertfail(ptr @message, ptr @file, i32 7, ptr @file, i64 1) | i < n, in a.cu at a.cu:7
            """)
    void aFailureNamesItsThreadAndLeavesTheDeviceWorking(String failure, String words) {
        String body = "%bad = icmp eq i32 %x, 133\nbr i1 %bad, label %fail, label %end\nfail:\n"
                + failure.replace(";;", "\n") + "\nbr label %end\nend:\nstore i32 0, ptr %mine";
        try (var device = Host.open(32);
                var data = device.upload(each(640, i -> i))) {
            var kernel = Host.kernel(device, kernelText(body, HELPERS));
            kernel.launch(Grid.blocks(10).withBlock(64), data);
            assertThatThrownBy(device::synchronize)
                    .isInstanceOf(DriverException.class)
                    .hasMessageContainingAll("thread (5, 0, 0) of block (2, 0, 0)", words);
            data.fill(1);
            kernel.launch(Grid.blocks(10).withBlock(64), data);
            assertThat(data.toIntArray()).containsOnly(0);
        }
    }

    @Test
    void aKernelThatTheOptimiserFindsUndefinedDoesNotRunOffItsEnd() {
        assertThatThrownBy(() -> run(1, 1, "store i32 1, ptr null", ""))
                .isInstanceOf(DriverException.class)
                .hasMessageContaining("undefined");
    }

    @Test
    void divisionByZeroAndOverflowRaiseNoSignal() {
        int[] got = run(1, 4, """
                %d = sub i32 %x, 1
                %q = sdiv i32 -2147483648, %d
                %r = urem i32 7, %d
                %v = insertelement <2 x i32> zeroinitializer, i32 %d, i32 0
                %w = srem <2 x i32> <i32 9, i32 9>, %v
                %s = extractelement <2 x i32> %w, i32 0
                %a = add i32 %q, %r
                %b = add i32 %a, %s
                store i32 %b, ptr %mine
                """, "");
        assertThat(got[0]).isEqualTo(Integer.MIN_VALUE + 7);
        assertThat(got[3]).isEqualTo(Integer.MIN_VALUE / 2 + 1 + 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            call i32 asm "mov.u32 $0, %smid;", "=r"()    | ``                                       | mov.u32
            call i32 @llvm.nvvm.read.ptx.sreg.smid()     | ``                                       | llvm.nvvm.read.ptx.sreg.smid
            call void @llvm.amdgcn.endpgm()              | ``                                       | llvm.amdgcn.endpgm
            call void @llvm.x86.sse2.pause()             | ``                                       | llvm.x86.sse2.pause
            call void @exit(i32 1)                       | declare void @exit(i32)                  | exit
            call float @sinf(float 1.0)                  | declare float @sinf(float)               | sinf
            call float @__nv_nonesuchf(float 1.0)        | declare float @__nv_nonesuchf(float)     | __nv_nonesuchf
            call double @__nv_expf(double 1.0)           | declare double @__nv_expf(double)        | float (float)
            load volatile ptr, ptr @stdout               | @stdout = external global ptr            | stdout
            store i32 1, ptr @vast                       | @vast = global [999999999 x i32] undef   | 1 GiB
            store i32 1, ptr @own                        | @own = thread_local global i32 0         | thread_local
            store i8 1, ptr addrspace(3) @big            | @big = addrspace(3) global [999999 x i8] undef | 999999 bytes
            %a = alloca [99999999 x i8] ;; store ptr %a, ptr %mine | ``                             | local memory
            %a = alloca i8, i32 %x ;; call void @kiln.barrier() ;; store ptr %a, ptr %mine | ``     | variable size
            call void @again() | define void @again() { call void @kiln.barrier() ;; call void @again() ;; ret void } | again
            """)
    void whatCannotRunIsRefusedByName(String body, String rest, String name) {
        assertThatThrownBy(() -> Host.compile(kernelText(body, rest).replace(";;", "\n")))
                .isExactlyInstanceOf(CompileException.class)
                .hasMessageContainingAll("test.ll", name);
    }

    @Test
    void inliningCannotGrowWithoutBound() {
        var levels = new StringBuilder("define void @f0() { call void @kiln.barrier() ret void }\n");
        for (int i = 1; i <= 40; i++) {
            String call = "call void @f" + (i - 1) + "()\n";
            levels.append("define void @f" + i + "() {\n" + call + call + "ret void }\n");
        }
        assertThatThrownBy(() -> Host.compile(kernelText("call void @f40()", levels.toString())))
                .hasMessageContaining("too large");
    }
}
