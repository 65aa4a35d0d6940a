package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Makes 128-bit accesses for a back end that needs them aligned. A buffer may be a slice that starts anywhere, so where
 * alignment cannot be proved it is tested, and the back end splits the accesses of the other path.
 */
final class WideAccesses {
    private static final int BYTES = 16;
    private static final int ALIGNED_BITS = 4;

    /** Accesses that are more instructions apart get a test each, so that little is compiled twice. */
    private static final int MAX_GAP = 48;

    private final Editor ir;
    private final Sums sums;

    private WideAccesses(Editor ir) {
        this.ir = ir;
        sums = new Sums(ir);
    }

    static void joinNeighbours(Editor ir, LLVMValueRef function) {
        var wide = new WideAccesses(ir);
        var graph = new FlowGraph(function);
        List<Map<Integer, LLVMValueRef>> neighbours = new ArrayList<>();
        for (int number = 0; number < graph.size(); number++) {
            wide.findNeighbours(graph.block(number), neighbours);
        }
        for (Map<Integer, LLVMValueRef> lanes : neighbours) {
            wide.join(lanes);
        }
    }

    /** Returns whether it added a test. The function then needs {@code mem2reg}. */
    static boolean align(Editor ir, LLVMValueRef function) {
        var wide = new WideAccesses(ir);
        var graph = new FlowGraph(function);
        boolean changed = false;
        // Versioning a block rewrites the uses of its values, which come later.
        for (int number = graph.size() - 1; number >= 0; number--) {
            changed |= wide.align(graph.block(number));
        }
        return changed;
    }

    /** Freezes each wide load. The optimiser splits one whose lanes are only extracted, unless something stands between. */
    static void protectLoads(Editor ir, LLVMValueRef function) {
        for (LLVMValueRef load : Ir.instructions(function, LLVMLoad)) {
            if (isWide(ir, load)) {
                LLVMValueRef frozen = LLVMBuildFreeze(ir.before(LLVMGetNextInstruction(load)), load, "");
                LLVMReplaceAllUsesWith(load, frozen);
                LLVMSetOperand(frozen, 0, load);
            }
        }
    }

    private static boolean isWide(Editor ir, LLVMValueRef access) {
        LLVMTypeRef type = Values.typeAccessed(access);
        return LLVMGetTypeKind(type) == LLVMVectorTypeKind && ir.sizeOf(type) == BYTES;
    }

    /** Finds the accesses that fill 16 bytes, if those are aligned whenever their array is. So all threads test alike. */
    private void findNeighbours(LLVMBasicBlockRef block, List<Map<Integer, LLVMValueRef>> found) {
        Map<Object, Map<Integer, LLVMValueRef>> groups = new HashMap<>();
        boolean storing = false;
        List<LLVMValueRef> instructions = Code.instructions(block);
        if (indexedAccesses(instructions) < 2) {
            return;
        }
        for (LLVMValueRef instruction : instructions) {
            if (Values.isSpeculatable(instruction)) {
                continue;
            }
            Sums.Sum address = Values.isPlainAccess(instruction) ? sums.of(Values.addressOf(instruction)) : null;
            boolean stores = !Code.is(instruction, LLVMLoad) || address == null;
            int size = address == null ? 0 : laneSize(instruction, address);
            Object key = address == null || size == 0
                    ? instruction
                    : List.of(address.terms(), address.constant() >> ALIGNED_BITS, Values.typeAccessed(instruction));
            // Any two arrays may be one, so no access may pass a store, and no store any access.
            if (stores != storing || (stores && !groups.containsKey(key))) {
                groups.clear();
            }
            storing = stores;
            if (address != null && size != 0) {
                Map<Integer, LLVMValueRef> lanes = groups.getOrDefault(key, new LinkedHashMap<>());
                groups.put(key, lanes);
                if (lanes.putIfAbsent((int) (address.constant() & (BYTES - 1)) / size, instruction) != null) {
                    groups.remove(key);
                } else if (lanes.size() == BYTES / size) {
                    found.add(lanes);
                    groups.remove(key);
                }
            }
        }
    }

    /** Counts the accesses that may have a variable index, which is much quicker than working out their addresses. */
    private static int indexedAccesses(List<LLVMValueRef> instructions) {
        int count = 0;
        for (LLVMValueRef instruction : instructions) {
            if (Values.isPlainAccess(instruction) && !isFixed(Values.addressOf(instruction))) {
                count++;
            }
        }
        return count;
    }

    private static boolean isFixed(LLVMValueRef address) {
        boolean offset = Code.is(address, LLVMGetElementPtr)
                && LLVMGetNumOperands(address) == 2
                && LLVMIsAConstantInt(LLVMGetOperand(address, 1)) != null;
        return LLVMIsAArgument(offset ? LLVMGetOperand(address, 0) : address) != null;
    }

    /** Returns the bytes of an access that may be a lane of a wide one, or 0. The back end joins those of variables. */
    private int laneSize(LLVMValueRef access, Sums.Sum address) {
        LLVMTypeRef type = Values.typeAccessed(access);
        int kind = LLVMGetTypeKind(type);
        boolean number = kind == LLVMFloatTypeKind
                || kind == LLVMDoubleTypeKind
                || (kind == LLVMIntegerTypeKind && List.of(8, 16, 32, 64).contains(LLVMGetIntTypeWidth(type)));
        Map<Object, Long> offset = new HashMap<>();
        for (var term : address.terms().entrySet()) {
            if (!(term.getKey() instanceof LLVMValueRef base) || Values.width(base) > 0) {
                offset.put(term.getKey(), term.getValue());
            } else if (LLVMIsAArgument(base) == null) {
                return 0;
            }
        }
        int size = number ? (int) ir.sizeOf(type) : 0;
        return number && !offset.isEmpty() && sums.zeros(offset) >= ALIGNED_BITS && address.constant() % size == 0
                ? size
                : 0;
    }

    /** Loads at the first of the lanes' accesses, or stores at the last. */
    private void join(Map<Integer, LLVMValueRef> lanes) {
        int size = BYTES / lanes.size();
        boolean stores = Code.is(lanes.values().iterator().next(), LLVMStore);
        var anchor = List.copyOf(lanes.entrySet()).get(stores ? lanes.size() - 1 : 0);
        LLVMValueRef place = anchor.getValue();
        LLVMTypeRef type = LLVMVectorType(Values.typeAccessed(place), lanes.size());
        ir.before(place);
        LLVMValueRef start = ir.offset(Values.addressOf(place), ir.int64((long) -anchor.getKey() * size));
        LLVMValueRef vector = stores ? LLVMGetPoison(type) : LLVMBuildLoad2(ir.builder, type, start, "");
        for (var lane : lanes.entrySet()) {
            LLVMValueRef index = ir.int32(lane.getKey());
            if (stores) {
                vector = LLVMBuildInsertElement(ir.builder, vector, LLVMGetOperand(lane.getValue(), 0), index, "");
            } else {
                LLVMReplaceAllUsesWith(lane.getValue(), LLVMBuildExtractElement(ir.builder, vector, index, ""));
            }
        }
        LLVMSetAlignment(
                stores ? LLVMBuildStore(ir.builder, vector, start) : vector, Math.min(size, LLVMGetAlignment(place)));
        for (LLVMValueRef access : lanes.values()) {
            LLVMInstructionEraseFromParent(access);
        }
    }

    /** Gives each run of wide accesses whose alignment is in doubt one test, and an aligned version. */
    private boolean align(LLVMBasicBlockRef block) {
        List<Stretch> stretches = new ArrayList<>();
        List<List<LLVMValueRef>> runs = new ArrayList<>();
        int gap = MAX_GAP;
        for (LLVMValueRef instruction : Code.instructions(block)) {
            gap = gap < MAX_GAP && Stretch.mayHold(instruction) ? gap + 1 : MAX_GAP;
            if (isInDoubt(instruction)) {
                if (gap >= MAX_GAP || !stretches.getLast().isKnownAtStart(Values.addressOf(instruction))) {
                    stretches.add(new Stretch(ir));
                    runs.add(new ArrayList<>());
                }
                runs.getLast().add(instruction);
                gap = 0;
            }
            if (gap < MAX_GAP) {
                stretches.getLast().add(instruction);
            }
        }
        for (int i = runs.size() - 1; i >= 0; i--) {
            version(stretches.get(i), runs.get(i));
        }
        return !runs.isEmpty();
    }

    /** Raises the alignment of a wide access where that is proved. */
    private boolean isInDoubt(LLVMValueRef instruction) {
        if (!Values.isPlainAccess(instruction) || LLVMGetAlignment(instruction) >= BYTES || !isWide(ir, instruction)) {
            return false;
        }
        Sums.Sum address = sums.of(Values.addressOf(instruction));
        boolean proved = sums.zeros(address.terms()) >= ALIGNED_BITS && address.constant() % BYTES == 0;
        if (proved) {
            LLVMSetAlignment(instruction, BYTES);
        }
        return !proved;
    }

    private void version(Stretch stretch, List<LLVMValueRef> accesses) {
        stretch.endAt(accesses.getLast());
        LLVMBasicBlockRef next = ir.splitAt(LLVMGetNextInstruction(accesses.getLast()));
        LLVMBuildBr(ir.builder, next);
        LLVMValueRef bits = null;
        for (LLVMValueRef access : accesses) {
            LLVMValueRef low = LLVMBuildPtrToInt(ir.builder, stretch.hoist(Values.addressOf(access)), ir.i32, "");
            bits = bits == null ? low : LLVMBuildOr(ir.builder, bits, low, "");
        }
        LLVMValueRef misaligned =
                LLVMBuildIsNotNull(ir.builder, LLVMBuildAnd(ir.builder, bits, ir.int32(BYTES - 1), ""), "");
        Map<LLVMValueRef, LLVMValueRef> copies = stretch.copyUnless(misaligned, next);
        for (LLVMValueRef access : accesses) {
            LLVMSetAlignment(copies.get(access), BYTES);
        }
    }
}
