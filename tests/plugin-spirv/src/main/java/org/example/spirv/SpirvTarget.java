package org.example.spirv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.LlvmTools;
import dev.kiln.llvm.Machine;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.Stage;
import dev.kiln.target.StageListener;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** OpenCL-flavoured SPIR-V, through LLVM's SPIR-V back end. */
public final class SpirvTarget extends LlvmTarget {
    private static final String TRIPLE = "spirv64-unknown-unknown";
    private static final int SPIR_KERNEL = 76;
    private static final int CROSS_WORKGROUP = 1;

    /** Each portable index, and the OpenCL built-in that the back end knows it by. */
    private static final Map<String, String> INDICES = new TreeMap<>(Map.of(
            "thread_id", "_Z12get_local_idj",
            "block_id", "_Z12get_group_idj",
            "block_dim", "_Z14get_local_sizej",
            "grid_dim", "_Z14get_num_groupsj"));

    private static final String BARRIER = "_Z7barrierj";
    private static final String DEFINITIONS = definitions();

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return "spirv";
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
                PortableOperation.ATOMICS,
                PortableOperation.MATH);
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        if (!attribute.chip().isEmpty()) {
            throw new InvalidTargetException("target spirv has no chips. Leave out '" + attribute.chip() + "'");
        }
        return attribute;
    }

    @Override
    public String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return super.fingerprint(attribute, options) + " " + LlvmTools.fingerprint(options);
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        return Machine.of(TRIPLE, "", "").withKernelConvention(SPIR_KERNEL).withGlobalPointers(CROSS_WORKGROUP);
    }

    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        return DEFINITIONS;
    }

    @Override
    protected void lower(IrModule module) {
        if (module.stripDebugInfo()) {
            module.warn("target spirv drops debug info");
        }
    }

    /** The driver optimises SPIR-V, and the back end cannot yet take all that LLVM's optimiser makes. */
    @Override
    protected String passes(IrModule module) {
        return "function(early-cse,simplifycfg),globaldce";
    }

    @Override
    protected boolean provides(String symbol) {
        return symbol.equals(BARRIER) || INDICES.containsValue(symbol);
    }

    /**
     * LLVM 20's SPIR-V back end keeps the labels of earlier modules in a static variable, and so gives a later module
     * one id twice. Each module therefore gets a process of its own.
     */
    @Override
    protected Serialized emit(IrModule module) {
        StageListener listener = module.options().stageListeners().get(Stage.ISA);
        if (listener != null) {
            listener.onStage(Stage.ISA, module.target(), new String(clang(module, "-S"), UTF_8));
        }
        return module.options().format() == Format.ASSEMBLY
                ? Serialized.of(Format.ASSEMBLY, clang(module, "-S"))
                : Serialized.of(Format.BINARY, clang(module, "-emit-obj"));
    }

    private static byte[] clang(IrModule module, String action) {
        try (var folder = ScratchFolder.create()) {
            folder.write("in.ll", module.text().getBytes(UTF_8));
            var arguments = List.of("-cc1", "-triple", TRIPLE, "-disable-llvm-passes", action, "in.ll", "-o", "out");
            ToolRun.run(LlvmTools.clang(module.options()), arguments, folder, module.options());
            return folder.read("out");
        }
    }

    private static String definitions() {
        var ir = new StringBuilder("""
                declare spir_func void @%1$s(i32) convergent
                define void @kiln.barrier() {
                  call spir_func void @%1$s(i32 3) ; Fence local and global memory.
                  ret void
                }
                """.formatted(BARRIER));
        INDICES.forEach((index, builtIn) -> {
            ir.append("declare spir_func i64 @%s(i32) nounwind willreturn memory(none)\n".formatted(builtIn));
            for (int axis = 0; axis < 3; axis++) {
                ir.append("""
                        define i32 @kiln.%s.%c() {
                          %%wide = call spir_func i64 @%s(i32 %d)
                          %%index = trunc i64 %%wide to i32
                          ret i32 %%index
                        }
                        """.formatted(index, "xyz".charAt(axis), builtIn, axis));
            }
        });
        return ir.toString();
    }
}
