package dev.kiln.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Serialized;
import java.util.List;
import java.util.Set;

/** The least that a plug-in can be, so that tests see the shared steps alone. */
class PlainTarget extends LlvmTarget {
    static final CompileOptions ASSEMBLY = CompileOptions.defaults().withFormat(Format.ASSEMBLY);
    static final Machine NVPTX = Machine.of("nvptx64-nvidia-cuda", "sm_80", "+ptx70")
            .withKernelConvention(71)
            .withIntrinsics("nvvm")
            .withReuse();
    static final Machine AMDGPU = Machine.of("amdgcn-amd-amdhsa", "gfx90a", "")
            .withKernelConvention(91)
            .withArgumentsByReference(4);

    private final Machine machine;

    PlainTarget(Machine machine) {
        this.machine = machine;
    }

    static KernelModule ir(String text) {
        return KernelModule.of("ll", "test.ll", text);
    }

    Serialized compile(KernelModule module, CompileOptions options) {
        return serialize(module, TargetAttribute.of(id(), ""), options);
    }

    String assembly(KernelModule module, CompileOptions options) {
        return new String(compile(module, options).bytes(), UTF_8);
    }

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return "plain";
    }

    @Override
    public List<String> chips() {
        return List.of();
    }

    @Override
    public Set<PortableOperation> portableOperations() {
        return Set.of(
                PortableOperation.INDICES,
                PortableOperation.BARRIER,
                PortableOperation.SHARED_MEMORY,
                PortableOperation.MATH);
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        return attribute;
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        return machine;
    }

    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        return """
                define i32 @kiln.thread_id.x() {
                  %r = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
                  ret i32 %r
                }
                define i32 @kiln.block_id.x() {
                  %r = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
                  ret i32 %r
                }
                define void @kiln.barrier() {
                  call void @llvm.nvvm.barrier0()
                  ret void
                }
                """;
    }
}
