package dev.kiln.host.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.Host;
import dev.kiln.host.abi.Cpu;
import dev.kiln.host.abi.Imports;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is made for the host holds the runtime's functions, and needs nothing but the C library. */
class RuntimeCodeTest {
    private static final String KERNEL = Host.kernelText("""
            %other = call i32 @kiln.shuffle.xor(i32 %x, i32 1)
            call void @kiln.barrier()
            store i32 %other, ptr %mine
            """, "");

    /** Its first function has labels, and it reads the runtime's variable. */
    private static final String CALLER = """
            @kiln.host.key = external dso_local global i32
            declare void @kiln.host.stop(i32, ptr, ptr, i32, ptr)
            define void @caller(ptr %flag) {
            entry:
              br label %wait
            wait:
              %set = load volatile i1, ptr %flag
              br i1 %set, label %stop, label %wait
            stop:
              %key = load i32, ptr @kiln.host.key
              call void @kiln.host.stop(i32 %key, ptr null, ptr null, i32 0, ptr null)
              ret void
            }
            """;

    private static byte[] compile(Format format) {
        return new HostTarget()
                .serialize(
                        KernelModule.of("ll", "test.ll", KERNEL),
                        TargetAttribute.parse("host"),
                        CompileOptions.defaults().withFormat(format))
                .bytes();
    }

    /** Takes IR as text or as bitcode, and assembly to put beside it. */
    private static byte[] objectOf(byte[] ir, String assembly, MachineSpec machine) {
        try (var backend = Backend.borrow(machine, 2);
                var context = new LlvmContext("test");
                var memory = new NativeMemory()) {
            var module = new LLVMModuleRef();
            assertThat(LLVMParseIRInContext(context.ref(), Ir.buffer(ir, "test"), module, memory.slots(1)))
                    .isZero();
            backend.adopt(module);
            LLVMAppendModuleInlineAsm(module, assembly, assembly.length());
            byte[] object = backend.emit(module, LLVMObjectFile, context);
            context.check();
            return object;
        }
    }

    private static void assertSelfContained(byte[] object) {
        assertThat(Imports.of(ElfFile.parse(object, "test")))
                .contains("pthread_setspecific")
                .noneMatch(name -> name.startsWith("kiln."));
    }

    @Test
    void everyFormatIsSelfContained() {
        assertSelfContained(compile(Format.BINARY));
        byte[] bitcode = compile(Format.OFFLOAD);
        assertSelfContained(LlvmThread.call("bitcode", () -> objectOf(bitcode, "", Cpu.machine(""))));
        String assembly = new String(compile(Format.ASSEMBLY), UTF_8);
        byte[] noIr = "; empty".getBytes(UTF_8);
        assertSelfContained(LlvmThread.call("assembly", () -> objectOf(noIr, assembly, Cpu.machine(""))));
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64-unknown-linux-gnu, x86-64",
        "x86_64-unknown-linux-gnu, x86-64-v4",
        "aarch64-unknown-linux-gnu, generic",
        "aarch64-unknown-linux-gnu, neoverse-v2"
    })
    void theRuntimeAssemblesBesideOtherCode(String triple, String cpu) {
        var machine = MachineSpec.of(triple, cpu, "");
        List<String> all = List.copyOf(IrLibrary.names("runtime.ll"));
        assertSelfContained(LlvmThread.call(
                "runtime", () -> objectOf(CALLER.getBytes(UTF_8), RuntimeCode.assembly(all, machine), machine)));
    }

    @Test
    void compilesAtTheSameTimeGiveTheSameObject() {
        List<byte[]> objects = IntStream.range(0, 8)
                .parallel()
                .mapToObj(_ -> compile(Format.BINARY))
                .toList();
        byte[] later = compile(Format.BINARY);
        assertThat(objects).allSatisfy(object -> assertThat(object).isEqualTo(later));
    }
}
