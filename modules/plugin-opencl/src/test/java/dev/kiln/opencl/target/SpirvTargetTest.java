package dev.kiln.opencl.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.conformance.TargetContractTest;
import dev.kiln.target.CompileException;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.spi.Target;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpirvTargetTest extends TargetContractTest {
    @TempDir
    Path folder;

    @Override
    protected Target createTarget() {
        return new SpirvTarget();
    }

    private byte[] compile(String ir, Format format) {
        return createTarget()
                .serialize(
                        KernelModule.of("ll", "k.ll", ir),
                        attribute(),
                        options().withFormat(format))
                .bytes();
    }

    @Test
    void theValidatorAcceptsTheBinaryAndTheAssemblerMakesItOfTheText() throws IOException {
        String ir = Inputs.text("portable-block-sum.ll") + """
                @row = constant [3 x i16] [i16 1, i16 -2, i16 3]
                @rows = constant [2 x ptr] [ptr @row, ptr getelementptr (i16, ptr @row, i64 2)]
                @dynamic = external addrspace(3) global [0 x double]
                define internal {i1, double} @pick(i32 %i) noinline {
                  %at = getelementptr double, ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i32 %i
                  %value = load double, ptr %at
                  %tiny = fadd double %value, 0x0000000000000001
                  %both = insertvalue {i1, double} {i1 true, double 0.1}, double %tiny, 1
                  ret {i1, double} %both
                }
                define void @"odd name"(i1 %flag, <2 x half> %pair, i32 %i, ptr %out) "kiln.kernel" {
                  %both = call {i1, double} @pick(i32 %i)
                  store {i1, double} %both, ptr %out
                  %which = getelementptr ptr, ptr @rows, i32 %i
                  %row = load ptr, ptr %which
                  %half = extractelement <2 x half> %pair, i32 1
                  %float = fpext half %half to float
                  %chosen = select i1 %flag, float %float, float 0x7FF8000000000000
                  store volatile float %chosen, ptr %row
                  ret void
                }
                """;
        byte[] binary = compile(ir, Format.BINARY);
        Run.of(Needs.tool("spirv-val"), Files.write(folder.resolve("k.spv"), binary))
                .output();
        Path text = Files.write(folder.resolve("k.txt"), compile(ir, Format.ASSEMBLY));
        Path assembled = folder.resolve("assembled.spv");
        Run.of(Needs.tool("spirv-as"), "--preserve-numeric-ids", text, "-o", assembled)
                .output();
        // The header names the tool.
        assertThat(Files.readAllBytes(assembled)).endsWith(Arrays.copyOfRange(binary, 20, binary.length));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %w = load i128, ptr %p  %x = mul i128 %w, %w  store i128 %x, ptr %p | k has the type i128
            call void @again(ptr %p)                                            | a recursive call of again
            store ptr @again, ptr %p                                            | the address of again
            %f = load ptr, ptr %p  call void %f()                               | pointer to a function
            %n = load i32, ptr %p  %a = alloca i8, i32 %n  store ptr %a, ptr %p | alloca
            call void asm sideeffect "nop", ""()                                | asm sideeffect
            %t = call i64 @llvm.readcyclecounter()  store i64 %t, ptr %p        | llvm.readcyclecounter
            call void @llvm.trap()                                              | llvm.trap
            """)
    void refusesWhatOpenclLacksByName(String body, String cause) {
        String ir = "define void @k(ptr %p) \"kiln.kernel\" {\n" + body + """
                  ret void
                }
                define internal void @again(ptr %p) {
                  %next = load ptr, ptr %p
                  %end = icmp eq ptr %next, null
                  br i1 %end, label %done, label %more
                more:
                  call void @again(ptr %next)
                  store ptr null, ptr %p
                  br label %done
                done:
                  ret void
                }
                """;
        assertThatThrownBy(() -> compile(ir, Format.BINARY))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("k.ll", cause);
    }
}
