package dev.kiln.llvm;

import static dev.kiln.llvm.PlainTarget.ASSEMBLY;
import static dev.kiln.llvm.PlainTarget.ir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.kiln.llvm.link.BitcodeHeader;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
    private static final KernelModule GOOD = ir(Inputs.text("portable-block-sum.ll"));

    private final PlainTarget target = new PlainTarget(PlainTarget.NVPTX);

    @AfterEach
    void theSameJvmStillCompiles() {
        assertThat(target.assembly(GOOD, ASSEMBLY)).contains(".entry block_sum");
    }

    private static String kernel(String body, String rest) {
        return "define void @k(ptr %p) \"kiln.kernel\" {\n" + body + "\nret void\n}\n" + rest;
    }

    private static String calling(String name) {
        return kernel("%v = call i32 @" + name + "()\nstore i32 %v, ptr %p", "declare i32 @" + name + "()");
    }

    static List<Arguments> faults() {
        String debugFlag = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}";
        return List.of(
                arguments("", "it is empty"),
                arguments("define void @f() { ret void }", "no kernel"),
                arguments(kernel("frobnicate", ""), "test.ll:2:1: invalid IR: expected instruction opcode"),
                arguments(
                        kernel("%a = add i32 %b, 1\n%b = add i32 %a, 1", debugFlag),
                        "test.ll:3: invalid IR: Instruction does not dominate"),
                arguments(calling("mystery"), "function mystery, used in k, is undefined"),
                arguments(
                        calling("llvm.amdgcn.workitem.id.x"),
                        "llvm.amdgcn.workitem.id.x, used in k, is an intrinsic of another"),
                arguments(calling("llvm.brand.new"), "llvm.brand.new, used in k, is not an intrinsic of LLVM 20"),
                arguments(calling("kiln.thread_idx.x"), "Did you mean 'kiln.thread_id.x'?"),
                arguments(calling("kiln.barrier"), "Declare it as 'void ()'"),
                arguments(calling("kiln.lane_id"), "'subgroup', which target plain does not support"),
                arguments(kernel("atomicrmw add ptr %p, i32 1 monotonic", ""), "'atomics'"),
                arguments(
                        kernel("call void @f(i32 1)", "define void @f(i64 %x) { ret void }"),
                        "calls f as 'void (i32)'"),
                arguments(
                        kernel("store i32 1, ptr addrspace(3) @s", "@s = addrspace(3) global i32 7"), "initial value"),
                arguments(kernel("store i32 1, ptr @g", "@g = external global i32"), "variable g"),
                arguments(
                        kernel("call void @i()", "@i = ifunc void (), ptr @r\ndefine ptr @r() { ret ptr null }"),
                        "i is an ifunc"),
                arguments("define i32 @k() \"kiln.kernel\" { ret i32 0 }", "must return void"),
                arguments("target datalayout = \"e-p:32:32\"\n" + kernel("", ""), "64-bit"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void isRefusedWithItsCause(String text, String message) {
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> target.compile(ir(text), ASSEMBLY))
                .isNotInstanceOf(CompilerCrashException.class)
                .withMessageContaining(message);
    }

    @Test
    void aFatalErrorIsAnException() {
        var module = ir(kernel("%v = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()\nstore i32 %v, ptr %p", ""));
        assertThatExceptionOfType(CompilerCrashException.class)
                .isThrownBy(() -> target.compile(module, ASSEMBLY))
                .withMessageContainingAll("test.ll", "Cannot select", "clusterid");
    }

    @Test
    void truncatedBitcodeIsRefused() {
        byte[] whole = target.compile(GOOD, ASSEMBLY.withFormat(Format.OFFLOAD)).bytes();
        assertThat(BitcodeHeader.majorVersion(whole)).isEqualTo(20);
        for (int length = 0; length < whole.length / 2; length += 52) {
            var part = KernelModule.of("bc", "part.bc", Arrays.copyOf(whole, length));
            assertThatExceptionOfType(CompileException.class)
                    .isThrownBy(() -> target.compile(part, ASSEMBLY))
                    .withMessageContaining("part.bc");
        }
    }

    @Test
    void newerBitcodeIsToldToBeText(@TempDir Path folder) {
        Path bitcode = folder.resolve("new.bc");
        Run.of(Needs.tool("llvm-as-22"), Inputs.copy("portable-block-sum.ll", folder), "-o", bitcode)
                .output();
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> target.compile(KernelModule.read(bitcode), ASSEMBLY))
                .withMessageContainingAll("LLVM 22", "as text");
    }
}
