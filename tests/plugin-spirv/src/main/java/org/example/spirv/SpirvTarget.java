package org.example.spirv;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.Machine;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Serialized;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** OpenCL-flavoured SPIR-V, through LLVM's SPIR-V back end. */
public final class SpirvTarget extends LlvmTarget {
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

    /** LLVM 20's SPIR-V back end keeps its analysis in a static variable, so compiles take turns. */
    @Override
    public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        synchronized (SpirvTarget.class) {
            return super.serialize(module, attribute, options);
        }
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        return Machine.of("spirv64-unknown-unknown", "", "")
                .withKernelConvention(SPIR_KERNEL)
                .withGlobalPointers(CROSS_WORKGROUP);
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
