package org.example.spirv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.conformance.TargetContractTest;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.spi.Target;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpirvTargetTest extends TargetContractTest {
    @TempDir
    Path folder;

    @Override
    protected Target createTarget() {
        return new SpirvTarget();
    }

    @Test
    void theValidatorAcceptsTheBlockSum() throws IOException {
        assertThat(validate(Inputs.text("portable-block-sum.ll")))
                .contains(
                        "OpEntryPoint Kernel", "OpControlBarrier", "Workgroup", "CrossWorkgroup", "LocalInvocationId");
    }

    @Test
    void pointersAreFollowedThroughLoopsAndChoices() throws IOException {
        assertThat(validate("""
                declare i32 @kiln.thread_id.x()
                define void @fill(ptr %a, ptr %b, i32 %n) "kiln.kernel" {
                entry:
                  %t = call i32 @kiln.thread_id.x()
                  %first = icmp eq i32 %t, 0
                  %start = select i1 %first, ptr %a, ptr %b
                  br label %loop
                loop:
                  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
                  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
                  store i32 %i, ptr %at
                  %next = getelementptr i32, ptr %at, i32 %n
                  %j = add i32 %i, 1
                  %more = icmp slt i32 %j, %n
                  br i1 %more, label %loop, label %done
                done:
                  ret void
                }
                """)).contains("OpPhi %_ptr_CrossWorkgroup").doesNotContain("_ptr_Function");
    }

    @Test
    void aModuleOwesNothingToEarlierOnes() throws IOException {
        String sum = Inputs.text("portable-block-sum.ll");
        String first = validate(sum);
        for (int round = 0; round < 8; round++) {
            validate("define void @k(ptr %out) \"kiln.kernel\" { store i32 " + round + ", ptr %out ret void }");
            assertThat(validate(sum)).isEqualTo(first);
        }
    }

    private String validate(String ir) throws IOException {
        var module = KernelModule.of("ll", "k.ll", ir);
        byte[] code = createTarget()
                .serialize(module, attribute(), options().withFormat(Format.BINARY))
                .bytes();
        Path file = Files.write(folder.resolve("k.spv"), code);
        Run.of(Needs.tool("spirv-val"), file).output();
        return Run.of(Needs.tool("spirv-dis"), file).output();
    }
}
