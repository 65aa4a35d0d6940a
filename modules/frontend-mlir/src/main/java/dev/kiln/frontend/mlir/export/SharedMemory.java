package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Type;
import dev.kiln.frontend.mlir.syntax.Value;
import java.util.Map;
import java.util.Set;

/** Corrects the variables in workgroup memory. */
final class SharedMemory {
    private static final int SPACE = 3;
    private static final Set<String> TENSOR_COPIES = Set.of("nvgpu.tma.async.load", "nvgpu.tma.async.store");

    /** A tensor copy faults below 128 bytes of alignment, and a swizzle's pattern starts anew every eight rows. */
    private static final Map<String, Integer> TILE_ALIGNMENTS = Map.of(
            "swizzle = none", 128,
            "swizzle = swizzle_32b", 256,
            "swizzle = swizzle_64b", 512,
            "swizzle = swizzle_128b", 1024);

    private SharedMemory() {}

    static void adapt(Operation source, Operation lowered) {
        int alignment = tileAlignment(source);
        for (Operation global : lowered.all("llvm.mlir.global")) {
            if (global.number("addr_space", 0) == SPACE) {
                declareIfDynamic(global);
                // MLIR aligns no tile: its own tests work only because theirs happen to come first.
                if (alignment > global.number("alignment", 0)
                        && !global.symbol().startsWith("__mbarrier")) {
                    global.set("alignment", alignment + " : i64");
                }
            }
        }
    }

    /** MLIR defines dynamic shared memory as an empty array. LLVM wants it declared. */
    private static void declareIfDynamic(Operation global) {
        Type type = global.type("global_type");
        if (type.name().equals("!llvm.array") && type.parameters().getFirst().startsWith("0 ")) {
            global.set("linkage", "#llvm.linkage<external>");
            global.remove("value");
            global.blocks().clear();
        }
    }

    /** Returns the alignment that suits every tensor copy of a module, or 0 if it has none. */
    private static int tileAlignment(Operation source) {
        return source.all().stream()
                .filter(operation -> TENSOR_COPIES.contains(operation.name()))
                .flatMap(copy -> copy.operands().stream())
                .map(Value::type)
                .flatMap(type -> type.parameters().stream())
                .mapToInt(parameter -> TILE_ALIGNMENTS.getOrDefault(parameter, 0))
                .max()
                .orElse(0);
    }
}
