package dev.kiln.host.instrument;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.Event;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Effect;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import dev.kiln.target.portable.SharedLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Marker} before each access, fence and subgroup operation of the user's code, while it is still as written. So
 * the sanitizer sees the accesses of the source, whatever the optimiser makes of them, and none of Kiln's own.
 */
public final class Marking {
    private static final List<String> NARROW_SCOPES =
            List.of("singlethread", "wavefront", "wavefront-one-as", "block", "workgroup", "workgroup-one-as");
    /** With these the optimiser would take a faulty access for unreachable, or make it before its check. */
    private static final List<String> PROMISES =
            List.of("nonnull", "noundef", "dereferenceable", "dereferenceable_or_null", "noalias");
    /** The vendors' shuffles and votes. */
    private static final Pattern EXCHANGES = Pattern.compile(
            "llvm\\.nvvm\\.(shfl|vote|match|redux)|llvm\\.amdgcn\\.(ballot|ds\\.bpermute|read.*lane)|__ockl_wf");

    private static final long WARP = Event.aligned(32);

    private final Editor ir;
    private final int subgroupSize;
    private final LLVMValueRef marker;
    private final LLVMValueRef none;
    private final Set<Integer> narrowScopes = new HashSet<>();
    private final List<LLVMValueRef> callable = new ArrayList<>();

    private Marking(Editor ir, int subgroupSize) {
        this.ir = ir;
        this.subgroupSize = subgroupSize;
        marker = Marker.declare(ir);
        none = LLVMConstNull(ir.pointer);
        for (String scope : NARROW_SCOPES) {
            narrowScopes.add(LLVMGetSyncScopeID(ir.context, scope, scope.length()));
        }
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            if (!Symbols.isKernel(function)
                    && Ir.users(function).size() > Ir.calls(function).size()) {
                callable.add(function);
            }
        }
    }

    public static void run(Editor ir, int subgroupSize) {
        var marking = new Marking(ir, subgroupSize);
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            if (Operation.find(Ir.name(function)) == null) {
                marking.markFunction(function);
            }
        }
    }

    private void markFunction(LLVMValueRef function) {
        for (int index = 0; index <= LLVMCountParams(function); index++) {
            for (String promise : PROMISES) {
                Attributes.remove(function, index, promise);
            }
        }
        boolean placesArrays = Attributes.getString(function, IrAttributes.PROPERTY + SharedLayout.PROPERTY) != null;
        for (LLVMValueRef instruction : Code.instructions(function)) {
            ir.before(instruction);
            switch (LLVMGetInstructionOpcode(instruction)) {
                case LLVMLoad -> load(instruction);
                case LLVMStore -> store(instruction);
                case LLVMAtomicRMW -> update(instruction, LLVMGetOrdering(instruction));
                case LLVMAtomicCmpXchg -> update(instruction, LLVMGetCmpXchgSuccessOrdering(instruction));
                case LLVMFence -> mark(Event.FENCE.word() | ordering(instruction, LLVMGetOrdering(instruction)));
                case LLVMCall -> call(instruction);
                case LLVMGetElementPtr -> address(instruction, placesArrays);
                default -> {}
            }
        }
    }

    private void load(LLVMValueRef load) {
        long flags = flags(load);
        int kind = LLVMGetTypeKind(LLVMTypeOf(load));
        flags |= Event.has(flags, Event.ATOMIC) ? Event.OBSERVES : 0;
        flags |= kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ? Event.COPY : 0;
        flags |= isMerged(load) ? Event.MERGE : 0;
        access(
                Event.READ.word() | flags | Event.aligned(LLVMGetAlignment(load)),
                LLVMGetOperand(load, 0),
                LLVMTypeOf(load));
    }

    /** Recognises how a bit-field or a vector's element is assigned. */
    private static boolean isMerged(LLVMValueRef load) {
        LLVMValueRef cleared = onlyUser(load, LLVMAnd);
        LLVMValueRef merged = cleared == null ? onlyUser(load, LLVMInsertElement) : onlyUser(cleared, LLVMOr);
        LLVMValueRef store = merged == null ? null : onlyUser(merged, LLVMStore);
        return store != null && LLVMGetOperand(store, 1).equals(LLVMGetOperand(load, 0));
    }

    private static @Nullable LLVMValueRef onlyUser(LLVMValueRef value, int opcode) {
        List<LLVMValueRef> users = Ir.users(value);
        return users.size() == 1 && Code.is(users.getFirst(), opcode) ? users.getFirst() : null;
    }

    private void store(LLVMValueRef store) {
        access(Event.WRITE.word() | flags(store) | (endsAllReduce(store) ? Event.ATOMIC : 0), store, 1, 0);
    }

    /**
     * Recognises how MLIR ends a {@code gpu.all_reduce}: several lanes store to the first word of an array that no other
     * operation uses, and all threads read it back. The first and the last lane have the total, and those between may not.
     */
    private static boolean endsAllReduce(LLVMValueRef store) {
        LLVMValueRef array = LLVMGetOperand(store, 1);
        LLVMMetadataRef place = LLVMInstructionGetDebugLoc(store);
        if (place == null
                || LLVMIsAGlobalVariable(array) == null
                || !Ir.name(array).startsWith("__wg_")) {
            return false;
        }
        List<LLVMValueRef> users = Ir.users(array);
        return users.stream().anyMatch(user -> Code.is(user, LLVMLoad))
                && users.stream()
                        .filter(user -> LLVMIsAInstruction(user) != null)
                        .allMatch(user -> place.equals(LLVMInstructionGetDebugLoc(user)));
    }

    private void update(LLVMValueRef atomic, int order) {
        access(Event.UPDATE.word() | Event.ATOMIC | ordering(atomic, order), atomic, 0, 1);
    }

    /** PTX gives a volatile access the meaning of a relaxed atomic one, and CUDA code relies on that. */
    private long flags(LLVMValueRef access) {
        int order = LLVMGetOrdering(access);
        if (order == LLVMAtomicOrderingNotAtomic) {
            return LLVMGetVolatile(access) == 0 ? 0 : Event.ATOMIC;
        }
        return Event.ATOMIC | ordering(access, order);
    }

    private long ordering(LLVMValueRef atomic, int order) {
        long scope = narrowScopes.contains(LLVMGetAtomicSyncScopeID(atomic)) ? Event.BLOCK_SCOPE : 0;
        return scope
                | switch (order) {
                    case LLVMAtomicOrderingAcquire -> Event.ACQUIRE;
                    case LLVMAtomicOrderingRelease -> Event.RELEASE;
                    case LLVMAtomicOrderingAcquireRelease, LLVMAtomicOrderingSequentiallyConsistent ->
                        Event.ACQUIRE | Event.RELEASE;
                    default -> 0;
                };
    }

    /** An address that leaves its object must stay a number. */
    private void address(LLVMValueRef address, boolean placesArrays) {
        LLVMGEPSetNoWrapFlags(address, 0);
        LLVMValueRef base = LLVMGetOperand(address, 0);
        if (placesArrays && LLVMIsAGlobalVariable(base) != null && Symbols.isDynamicShared(base)) {
            ir.before(LLVMGetNextInstruction(address));
            LLVMValueRef array = mark(Event.SHARED_ARRAY.word(), none, ir.int64(0));
            LLVMReplaceAllUsesWith(address, ir.cast(array, LLVMTypeOf(address)));
            ir.before(array);
            LLVMSetOperand(array, 1, ir.cast(address, ir.pointer));
        }
    }

    private void call(LLVMValueRef call) {
        for (int index = 0; index <= LLVMGetNumArgOperands(call); index++) {
            for (String promise : PROMISES) {
                LLVMRemoveCallSiteEnumAttribute(call, index, Attributes.kind(promise));
            }
            LLVMAttributeRef copied = LLVMGetCallSiteEnumAttribute(call, index, Attributes.kind("byval"));
            if (copied != null) {
                access(
                        Event.READ.word() | Event.COPY,
                        LLVMGetOperand(call, index - 1),
                        LLVMGetTypeAttributeValue(copied));
            }
        }
        LLVMValueRef target = LLVMGetCalledValue(call);
        if (LLVMIsAFunction(target) != null) {
            String name = Ir.name(target);
            if (!Ir.isDefined(target) || name.startsWith(Operation.PREFIX)) {
                builtin(call, name);
            }
        } else if (LLVMIsAGlobalValue(target) == null && LLVMIsAInlineAsm(target) == null) {
            callThroughPointer(ir.cast(target, ir.pointer));
        }
    }

    private void callThroughPointer(LLVMValueRef target) {
        LLVMValueRef wild = ir.int64(1);
        for (LLVMValueRef function : callable) {
            LLVMValueRef same = LLVMBuildICmp(ir.builder, LLVMIntEQ, target, ir.cast(function, ir.pointer), "");
            wild = LLVMBuildSelect(ir.builder, same, ir.int64(0), wild, "");
        }
        mark(Event.CALL.word(), target, wild);
    }

    private void builtin(LLVMValueRef call, String name) {
        Overload portable = Operation.find(name);
        if (name.startsWith("llvm.memcpy") || name.startsWith("llvm.memmove")) {
            range(Event.READ.word() | Event.COPY, call, 1);
            range(Event.WRITE.word(), call, 0);
        } else if (name.startsWith("llvm.memset")) {
            range(Event.WRITE.word(), call, 0);
        } else if (name.startsWith("llvm.masked.")) {
            masked(call, name.split("\\.", -1)[2]);
        } else if (name.startsWith("llvm.nvvm.atomic.")) {
            long flags = Event.ATOMIC | (name.contains(".cta.") ? Event.BLOCK_SCOPE : 0);
            access(Event.UPDATE.word() | flags, LLVMGetOperand(call, 0), LLVMTypeOf(call));
        } else if (name.startsWith("llvm.nvvm.membar.")) {
            mark(Event.FENCE.word() | Event.ACQUIRE | Event.RELEASE | (name.endsWith(".cta") ? Event.BLOCK_SCOPE : 0));
        } else if (name.startsWith("__nv_") || name.startsWith("__ocml_")) {
            mathResults(call, name);
        } else if (portable != null && portable.operation().has(Effect.SPANS_LANES)) {
            boolean barrier = portable.operation() == Operation.SUBGROUP_BARRIER;
            meeting(call, Event.aligned(subgroupSize) | (barrier ? Event.RELEASE : 0), ir.int64(0));
        } else if (EXCHANGES.matcher(name).lookingAt()) {
            meeting(call, name.contains("nvvm") ? WARP : 0, ir.int64(0));
        } else {
            switch (name) {
                case "llvm.nvvm.bar.warp.sync" -> meeting(call, WARP | Event.RELEASE, wide(LLVMGetOperand(call, 0)));
                case "llvm.amdgcn.wave.barrier" -> meeting(call, Event.RELEASE, ir.int64(0));
                case "vprintf" -> mark(Event.PRINT.word());
                case "malloc", "free" -> heap(call);
                default -> {}
            }
        }
    }

    /** Marks the bytes at one operand of a {@code memcpy}, {@code memmove} or {@code memset}. */
    private void range(long word, LLVMValueRef call, int operand) {
        LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, operand + 1, Attributes.kind("align"));
        long aligned = align == null ? 0 : Event.aligned((int) LLVMGetEnumAttributeValue(align));
        access(word | aligned, LLVMGetOperand(call, operand), wide(LLVMGetOperand(call, 2)));
    }

    /** Marks each lane of a vector, with a size of 0 where it is masked off. */
    private void masked(LLVMValueRef call, String operation) {
        boolean stores = Set.of("store", "scatter", "compressstore").contains(operation);
        boolean packed = operation.equals("expandload") || operation.equals("compressstore");
        LLVMTypeRef vector = LLVMTypeOf(stores ? LLVMGetOperand(call, 0) : call);
        LLVMValueRef start = LLVMGetOperand(call, stores ? 1 : 0);
        LLVMValueRef mask = LLVMGetOperand(call, (stores ? 3 : 2) - (packed ? 1 : 0));
        LLVMValueRef bytes = ir.int64(ir.sizeOf(LLVMGetElementType(vector)));
        LLVMValueRef offset = ir.int64(0);
        for (int lane = 0; lane < LLVMGetVectorSize(vector); lane++) {
            LLVMValueRef on = LLVMBuildExtractElement(ir.builder, mask, ir.int32(lane), "");
            LLVMValueRef size = LLVMBuildSelect(ir.builder, on, bytes, ir.int64(0), "");
            LLVMValueRef address = LLVMGetTypeKind(LLVMTypeOf(start)) == LLVMVectorTypeKind
                    ? LLVMBuildExtractElement(ir.builder, start, ir.int32(lane), "")
                    : ir.offset(start, offset);
            mark((stores ? Event.WRITE : Event.READ).word(), address, size);
            offset = LLVMBuildAdd(ir.builder, offset, packed ? size : bytes, "");
        }
    }

    /** {@code sincos} and {@code modf} store a value like their argument through each pointer, and {@code frexp} an int. */
    private void mathResults(LLVMValueRef call, String name) {
        for (int i = 1; i < LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef result = LLVMGetOperand(call, i);
            if (isPointer(result)) {
                access(
                        Event.WRITE.word(),
                        result,
                        name.contains("frexp") ? ir.i32 : LLVMTypeOf(LLVMGetOperand(call, 0)));
            }
        }
    }

    /** With no size of a subgroup among the flags, it is that of an AMD wave, which is known only later. */
    private void meeting(LLVMValueRef call, long flags, LLVMValueRef mask) {
        mark(Event.ARRIVE.word() | flags, none, mask);
        ir.before(LLVMGetNextInstruction(call));
        mark(Event.LEAVE.word());
    }

    /** The sanitizer does the allocating. A call with the wrong types stays, and is refused later. */
    private void heap(LLVMValueRef call) {
        LLVMValueRef operand = LLVMGetOperand(call, 0);
        if (LLVMGetNumArgOperands(call) != 1) {
            return;
        }
        if (isPointer(call) && LLVMTypeOf(operand).equals(ir.i64)) {
            Ir.replace(call, ir.cast(mark(Event.MALLOC.word(), none, operand), LLVMTypeOf(call)));
        } else if (isPointer(operand) && !Ir.isUsed(call)) {
            mark(Event.FREE.word(), operand, ir.int64(0));
            LLVMInstructionEraseFromParent(call);
        }
    }

    private static boolean isPointer(LLVMValueRef value) {
        return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    }

    private LLVMValueRef wide(LLVMValueRef number) {
        return LLVMBuildIntCast2(ir.builder, number, ir.i64, 0, "");
    }

    /** Marks an instruction that has an address and a value among its operands. */
    private void access(long word, LLVMValueRef instruction, int address, int value) {
        access(
                word | Event.aligned(LLVMGetAlignment(instruction)),
                LLVMGetOperand(instruction, address),
                LLVMTypeOf(LLVMGetOperand(instruction, value)));
    }

    private void access(long word, LLVMValueRef address, LLVMTypeRef type) {
        access(word, address, ir.int64(LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir.module), type)));
    }

    /** A marker would keep a plain variable from becoming a register. */
    private void access(long word, LLVMValueRef address, LLVMValueRef size) {
        if (!Pointers.isInsideLocal(ir, address, size)) {
            mark(word, address, size);
        }
    }

    private void mark(long word) {
        mark(word, none, ir.int64(0));
    }

    private LLVMValueRef mark(long word, LLVMValueRef address, LLVMValueRef size) {
        return ir.call(marker, List.of(ir.int64(word), ir.cast(address, ir.pointer), size));
    }
}
