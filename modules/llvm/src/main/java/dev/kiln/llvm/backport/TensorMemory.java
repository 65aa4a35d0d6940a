package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.backport.InlineAssembly.Writer;
import dev.kiln.llvm.internal.Ir;
import java.util.List;
import java.util.StringJoiner;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Blackwell's tensor memory: its address space, and PTX for the {@code tcgen05} intrinsics. */
final class TensorMemory {
    static final int SPACE = 6;

    private static final String ALIGNED = ".sync.aligned";
    private static final String[] KINDS = {"f16", "tf32", "f8f6f4", "i8"};
    private static final String[] COLLECTOR_USES = {"discard", "lastuse", "fill", "use"};

    private TensorMemory() {}

    /** An address has 32 bits in memory, and LLVM 20 would load and store 64. */
    static void narrowAccesses(LLVMModuleRef module, LLVMBuilderRef builder) {
        LLVMTypeRef int32 = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
        for (LLVMValueRef access : Ir.instructions(module)) {
            if (LLVMIsAStoreInst(access) != null && Calls.spaceOf(LLVMGetOperand(access, 0)) == SPACE) {
                LLVMPositionBuilderBefore(builder, access);
                LLVMSetOperand(access, 0, LLVMBuildPtrToInt(builder, LLVMGetOperand(access, 0), int32, ""));
            } else if (LLVMIsALoadInst(access) != null && Calls.spaceOf(access) == SPACE) {
                LLVMPositionBuilderBefore(builder, access);
                LLVMValueRef word = LLVMBuildLoad2(builder, int32, LLVMGetOperand(access, 0), "");
                LLVMSetVolatile(word, LLVMGetVolatile(access));
                Ir.replace(access, LLVMBuildIntToPtr(builder, word, LLVMTypeOf(access), ""));
            }
        }
    }

    /** Takes an intrinsic's name after {@code llvm.nvvm.}. */
    static @Nullable Writer writerOf(String name) {
        List<String> words = List.of(name.split("\\.", -1));
        if (words.size() < 3 || !words.getFirst().equals("tcgen05")) {
            return null;
        }
        return call -> {
            String instruction = instruction(words, call);
            return instruction == null ? null : "tcgen05." + instruction;
        };
    }

    private static @Nullable String instruction(List<String> words, InlineAssembly call) {
        String group = words.contains("cg2") ? ".cta_group::2" : ".cta_group::1";
        String detail = words.get(2);
        return switch (words.get(1)) {
            case "alloc" ->
                "alloc" + group + ALIGNED + (detail.equals("shared") ? ".shared::cta" : "") + ".b32 " + call.address(0)
                        + ", " + call.register(1);
            case "dealloc" -> "dealloc" + group + ALIGNED + ".b32 " + call.register(0) + ", " + call.register(1);
            case "relinq" -> "relinquish_alloc_permit" + group + ALIGNED;
            case "commit" ->
                "commit" + group + ".mbarrier::arrive::one.shared::cluster"
                        + (detail.equals("mc")
                                ? ".multicast::cluster.b64 " + call.address(0) + ", " + call.register(1)
                                : ".b64 " + call.address(0));
            case "cp" ->
                "cp" + group + "." + detail.replace("_warpx2_", ".warpx2::").replace("_warpx4", ".warpx4")
                        + (words.size() > 4 ? ".b8x16." + words.get(3) : "") + " " + call.address(0) + ", "
                        + call.register(1);
            case "shift" -> "shift" + group + ".down " + call.address(0);
            case "fence" -> "fence::" + detail + "_thread_sync";
            case "wait" -> "wait::" + detail + ALIGNED;
            case "ld" -> transfer(words, call, ".pack::16b") + call.resultVector() + ", " + source(detail, call);
            case "st" ->
                transfer(words, call, ".unpack::16b") + source(detail, call) + ", " + call.lanes(call.count() - 2);
            case "mma" -> product(words, group, call);
            default -> null;
        };
    }

    private static String transfer(List<String> words, InlineAssembly call, String packing) {
        return words.get(1) + ALIGNED + "." + words.get(2) + "." + words.getLast()
                + (call.flag(call.count() - 1) ? packing : "") + ".b32 ";
    }

    /** One shape moves two halves, and has the offset of the second. */
    private static String source(String shape, InlineAssembly call) {
        return call.address(0) + (shape.equals("16x32bx2") ? ", " + call.immediate(1) : "");
    }

    /** The arguments are D, A, B, a descriptor and whether to add D; then what the name says; then constant flags. */
    private static String product(List<String> words, String namedGroup, InlineAssembly call) {
        boolean scaled = words.contains("block_scale");
        boolean masked = words.contains("disable_output_lane");
        int next = 5;
        var operands = new StringJoiner(", ").add(call.address(0));
        operands.add(words.contains("tensor") ? call.address(1) : call.register(1))
                .add(call.register(2));
        if (words.contains("sp")) {
            operands.add(call.address(next++));
        }
        operands.add(call.register(3));
        String last = words.contains("scale_d")
                ? ", " + call.immediate(next++)
                : words.contains("zero_col_mask") ? ", " + call.register(next++) : "";
        if (masked) {
            operands.add(call.lanes(next++));
        } else if (scaled) {
            operands.add(call.address(next++)).add(call.address(next++));
        }
        operands.add(call.register(4) + last);

        boolean stationary = words.contains("ws");
        String kind = scaled
                ? String.join(".", words.subList(words.indexOf("block_scale") - 1, words.size()))
                : call.choice(next++, KINDS);
        String group = masked || stationary ? namedGroup : ".cta_group::" + call.immediate(next++);
        String buffer = stationary ? "b" + call.immediate(next++) : "a";
        return "mma" + (stationary ? ".ws" : "") + (words.contains("sp") ? ".sp" : "") + group + ".kind::" + kind
                + (words.contains("ashift") ? ".ashift" : "") + ".collector::" + buffer + "::"
                + call.choice(next, COLLECTOR_USES) + " " + operands;
    }
}
