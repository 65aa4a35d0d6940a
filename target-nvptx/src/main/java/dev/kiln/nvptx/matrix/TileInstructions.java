package dev.kiln.nvptx.matrix;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.edit.Accumulations;
import dev.kiln.llvm.edit.Brackets;
import dev.kiln.llvm.edit.RollCalls;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.TileTarget;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses a chip's form of tiles, and defines the instructions that a module's tiles call. */
public final class TileInstructions {
    private static final int AMPERE = 80;

    /** The chips that give a block only 99 KiB of shared memory. */
    private static final Set<Integer> SMALL = Set.of(86, 88, 89, 120, 121);

    private static final String BASIC = """
            define i32 @TILE_sharedAddress(ptr %words) {
              %shared = addrspacecast ptr %words to ptr addrspace(3)
              %address = ptrtoint ptr addrspace(3) %shared to i32
              ret i32 %address
            }

            define i64 @TILE_address(ptr %view) {
              %global = addrspacecast ptr %view to ptr addrspace(1)
              %address = ptrtoint ptr addrspace(1) %global to i64
              ret i64 %address
            }

            define float @TILE_exp2(float %x) {
              %power = call float @llvm.nvvm.ex2.approx.ftz.f(float %x)
              ret float %power
            }

            define float @TILE_reciprocal(float %x) {
              %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %x)
              ret float %inverse
            }

            define i32 @TILE_copy(i32 %value) {
              %copy = call i32 asm sideeffect "mov.b32 $0, $1;", "=r,r"(i32 %value)
              ret i32 %copy
            }

            define i32 @TILE_uniform(i32 %value) {
              %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %value, i32 0, i32 31)
              ret i32 %first
            }

            define void @TILE_copyAsync(i32 %to, i64 %from, i32 %bytes) {
              call void asm sideeffect "cp.async.cg.shared.global [$0], [$1], 16, $2;", "r,l,r,~{memory}"(i32 %to, i64 %from, i32 %bytes)
              ret void
            }

            define void @TILE_finishProducts() {
              call void asm sideeffect "wgmma.wait_group.sync.aligned 0;", "~{memory}"() convergent
              ret void
            }

            define void @TILE_commitCopies() {
              call void asm sideeffect "cp.async.commit_group;", "~{memory}"()
              ret void
            }
            """;

    private static final String AWAIT_COPIES = """
            define void @NAME() {
              call void asm sideeffect "cp.async.wait_group COUNT;", "~{memory}"()
              ret void
            }
            """;

    private static final String PACK = """
            define i32 @NAME(i32 %low, i32 %high) {
              %word = call i32 asm "cvt.rn.TYPEx2.f32 $0, $2, $1;", "=r,r,r"(i32 %low, i32 %high) nounwind willreturn memory(none)
              ret i32 %word
            }
            """;

    private TileInstructions() {}

    /** Returns what {@link TileTarget#tileForm} does. */
    public static Optional<String> form(Architecture chip) {
        if (chip.number() < AMPERE) {
            return Optional.empty();
        }
        return Optional.of(
                chip.toString().equals("sm_90a")
                        ? "Hopper#create"
                        : SMALL.contains(chip.number()) ? "Ampere#small" : "Ampere#large");
    }

    /**
     * Links the instructions, and returns whether that has taken in some more IR, which Hopper's form needs changed.
     *
     * @param faults makes a failed check end its thread
     */
    public static boolean link(IrModule module, String faults) {
        var text = new StringBuilder();
        boolean any = false;
        boolean slots = false;
        for (String symbol : module.undefinedSymbols()) {
            if (symbol.startsWith(TileTarget.INSTRUCTION)) {
                List<String> words = List.of(
                        symbol.substring(TileTarget.INSTRUCTION.length()).split("\\.", -1));
                text.append(generate(words).replace("NAME", symbol));
                any = true;
                slots |= Slots.USERS.contains(words.getFirst());
            }
        }
        if (slots) {
            Brackets.add(module, TileTarget.INSTRUCTION + "enter", TileTarget.INSTRUCTION + "leave");
        }
        text.append(any ? BASIC : "").append(slots ? Slots.IR + Slots.leavingFirst(faults) : "");
        if (!text.isEmpty()) {
            module.linkDefinitions(text.toString().replace("TILE_", TileTarget.INSTRUCTION));
        }
        if (slots) {
            markTensorMaps(module);
        }
        return slots;
    }

    /** Spares the products of optimised code their test that the warpgroup is whole, and makes some wait after all. */
    public static void finish(IrModule module, List<String> pieces) {
        if (pieces.stream().anyMatch(text -> Slots.roleOf(text) == RollCalls.Role.OPTIONAL)) {
            RollCalls.prune(module, Slots::roleOf);
        }
        if (pieces.stream().anyMatch(text -> text.startsWith(Products.MARK))) {
            // CUDA 13.0's assembler may move or reuse the registers of an unfinished product, which spoils its sums.
            Accumulations.rewriteOthers(
                    module,
                    text -> text.startsWith(Products.MARK),
                    text -> text.replace("wait_group.sync.aligned 1", "wait_group.sync.aligned 0"));
        }
    }

    /** Takes a method's name and its constants. A method that has none is defined in a fixed text. */
    private static String generate(List<String> words) {
        return switch (words.getFirst()) {
            case "awaitCopies" -> AWAIT_COPIES.replace("COUNT", words.get(1));
            case "pack" -> PACK.replace("TYPE", Products.type(words.get(1)));
            case "loadMatrices" -> Products.loadMatrices(words.get(1).equals("1"));
            case "multiply" -> Products.inWarp(words.get(1));
            case "multiplyInWarpgroup" -> Products.inWarpgroup(words.subList(1, words.size()));
            case "awaitProducts" -> Products.await(Integer.parseInt(words.get(1)));
            default -> "";
        };
    }

    /** TMA must read a map where the launch put it, and not a copy on the stack. */
    private static void markTensorMaps(IrModule module) {
        for (KernelSignature kernel : module.kernels()) {
            int position = 0;
            for (Parameter parameter : kernel.parameters()) {
                position += parameter.nativeCount();
                if (parameter.role() == Parameter.Role.TENSOR_MAP) {
                    module.function(kernel.symbol()).annotate("nvvm.annotations", "grid_constant", position);
                }
            }
        }
    }
}
