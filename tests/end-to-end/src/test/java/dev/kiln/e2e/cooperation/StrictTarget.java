package dev.kiln.e2e.cooperation;

import dev.kiln.Kiln;
import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.Machine;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import java.util.Set;

/**
 * A third party's target that promises nothing of its barriers or its lanes, as one for OpenCL must. What Kiln hands it
 * is run on the host, with barriers that trap unless every thread of the block is there.
 */
final class StrictTarget extends LlvmTarget {
    private static final String OWN = "strict.";

    private static final String DEFINITION = """
            declare %1$s @strict.%2$s(%3$s) convergent
            define %1$s @kiln.%2$s(%3$s) {
              %%result = call %1$s @strict.%2$s(%3$s)
              ret %1$s %%result
            }
            """;

    private static final String BARRIER = """
            declare i32 @strict.count(i32) convergent
            define void @kiln.barrier() {
              %arrived = call i32 @strict.count(i32 1)
              %width = call i32 @kiln.block_dim.x()
              %height = call i32 @kiln.block_dim.y()
              %threads = mul i32 %width, %height
              %all = icmp eq i32 %arrived, %threads
              br i1 %all, label %done, label %skipped
            skipped:
              call void @llvm.trap()
              unreachable
            done:
              ret void
            }
            """;

    private final String moreDefinitions;

    private StrictTarget(String moreDefinitions) {
        this.moreDefinitions = moreDefinitions;
    }

    /** Returns a kernel as this target leaves it, for the host. */
    static KernelModule lower(KernelModule source, CompileOptions options) {
        return lower(source, options, "");
    }

    /** Likewise, where the target defines more than the operations of SPI version 1. */
    static KernelModule lower(KernelModule source, CompileOptions options, String moreDefinitions) {
        var input = new StringBuilder();
        var output = new StringBuilder();
        CompileOptions offload = options.withFormat(Format.OFFLOAD).withOptLevel(0);
        Kiln.compiler()
                .compile(
                        source,
                        TargetAttribute.parse("sm_90"),
                        offload.withStageListener(Stage.INPUT, (_, _, text) -> input.append(text)));
        new StrictTarget(moreDefinitions)
                .serialize(
                        KernelModule.of("ll", source.name(), input.toString()),
                        TargetAttribute.parse("strict"),
                        offload.withStageListener(Stage.OPTIMIZED, (_, _, text) -> output.append(text)));
        String ir = output.toString().replace("@" + OWN + "count", "@llvm.nvvm.barrier0.popc");
        return KernelModule.of("ll", source.name(), ir.replace("@" + OWN, "@kiln."));
    }

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return "strict";
    }

    @Override
    public List<String> chips() {
        return List.of();
    }

    @Override
    public Set<PortableOperation> portableOperations() {
        return PortableOperation.version1();
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        return attribute;
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        return Machine.of("x86_64-unknown-linux-gnu", "", "");
    }

    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        var ir = new StringBuilder(BARRIER + moreDefinitions);
        for (String index : List.of("thread_id", "block_id", "block_dim", "grid_dim")) {
            for (String axis : List.of(".x", ".y", ".z")) {
                ir.append(DEFINITION.formatted("i32", index + axis, ""));
            }
        }
        for (String mode : List.of("idx", "up", "down", "xor")) {
            ir.append(DEFINITION.formatted("i32", "shuffle." + mode, "i32 %value, i32 %operand"));
        }
        return ir
                + DEFINITION.formatted("i32", "lane_id", "")
                + DEFINITION.formatted("i32", "subgroup_size", "")
                + DEFINITION.formatted("i64", "ballot", "i1 %vote");
    }

    @Override
    protected String passes(IrModule module) {
        return "always-inline,globaldce";
    }

    @Override
    protected boolean provides(String symbol) {
        return symbol.startsWith(OWN);
    }
}
