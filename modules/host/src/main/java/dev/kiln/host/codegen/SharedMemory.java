package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;

/**
 * Replaces {@code addrspace(3)} globals by places in the running block's area. Dynamic shared memory is the area's first
 * half, and static variables are packed into the second.
 */
final class SharedMemory {
    private static final int ADDRESS_SPACE = 3;
    static final int MARGIN = 4096;

    private final Editor ir;
    private final int gap;
    private final List<LLVMValueRef> variables = new ArrayList<>();
    /** The variables, and every constant that is built from one. */
    private final Set<LLVMValueRef> addresses = new HashSet<>();

    private final Layout common = new Layout();

    /** The places of static variables in the second half. */
    static final class Layout {
        final Map<LLVMValueRef, Long> offsets = new LinkedHashMap<>();
        /** Without the gaps. */
        long bytes;

        private long end;
    }

    /** @param gap the bytes to leave free before each variable: 0, or a power of two */
    SharedMemory(Editor ir, int gap) {
        this.ir = ir;
        this.gap = gap;
        for (LLVMValueRef global : Ir.globals(ir.module)) {
            if (holds(global)) {
                variables.add(global);
                collect(global, global);
            }
        }
    }

    long areaBytes() {
        long bytes = 2 * HostAbi.MAX_SHARED_BYTES + 2 * MARGIN;
        for (LLVMValueRef variable : variables) {
            bytes += gap == 0 ? 0 : 2L * gap + alignment(variable);
        }
        return bytes;
    }

    static boolean holds(LLVMValueRef address) {
        return LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == ADDRESS_SPACE;
    }

    private void collect(LLVMValueRef constant, LLVMValueRef variable) {
        if (addresses.add(constant)) {
            for (LLVMValueRef user : Ir.users(constant)) {
                if (LLVMIsAGlobalValue(user) != null) {
                    throw ir.error("the address of the shared variable " + sourceName(variable)
                            + " differs from block to block, so the global " + sourceName(user) + " cannot hold it");
                } else if (LLVMIsAConstant(user) != null) {
                    collect(user, variable);
                }
            }
        }
    }

    private static String sourceName(LLVMValueRef global) {
        return Ir.name(global).replace(HostAbi.GLOBAL_PREFIX, "");
    }

    /** Rewrites a function that any kernel may call. These come first, as their variables lie alike for all kernels. */
    void placeInFunction(LLVMValueRef function) {
        if (!variables.isEmpty()) {
            List<LLVMValueRef> instructions = Code.instructions(function);
            ir.before(instructions.getFirst());
            LLVMValueRef area = ir.call("kiln.host.shared", ir.pointer);
            rewrite(instructions, area, common);
            if (LLVMGetFirstUse(area) == null) {
                LLVMInstructionEraseFromParent(area);
            }
        }
    }

    /** Rewrites a kernel's body, and returns its static shared memory. */
    Layout placeInKernel(ThreadBody body) {
        var layout = new Layout();
        layout.offsets.putAll(common.offsets);
        layout.bytes = common.bytes;
        layout.end = common.end;
        if (!variables.isEmpty()) {
            rewrite(Code.instructions(body.function), body.parameter(ThreadBody.SHARED), layout);
        }
        if (layout.bytes > HostAbi.MAX_SHARED_BYTES) {
            throw ir.error(body.name() + " has " + layout.bytes + " bytes of static shared memory, and a"
                    + " block on the host has " + HostAbi.MAX_SHARED_BYTES + "; use less, or a buffer");
        }
        return layout;
    }

    void removeVariables() {
        for (LLVMValueRef variable : variables) {
            LLVMReplaceAllUsesWith(variable, LLVMGetPoison(LLVMTypeOf(variable)));
            LLVMDeleteGlobal(variable);
        }
    }

    private void rewrite(List<LLVMValueRef> instructions, LLVMValueRef area, Layout layout) {
        ir.before(instructions.getFirst());
        Map<LLVMValueRef, LLVMValueRef> computed = new HashMap<>();
        for (LLVMValueRef instruction : instructions) {
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (addresses.contains(operand)) {
                    LLVMSetOperand(instruction, i, compute(operand, area, layout, computed));
                }
            }
        }
    }

    /** Builds a constant again from instructions. */
    private LLVMValueRef compute(
            LLVMValueRef constant, LLVMValueRef area, Layout layout, Map<LLVMValueRef, LLVMValueRef> computed) {
        LLVMValueRef value = addresses.contains(constant) ? computed.get(constant) : constant;
        if (value != null) {
            return value;
        }
        if (LLVMIsAGlobalVariable(constant) != null) {
            value = ir.cast(ir.offset(area, ir.int64(offset(constant, layout))), LLVMTypeOf(constant));
        } else {
            List<LLVMValueRef> operands = new ArrayList<>();
            for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
                operands.add(compute(LLVMGetOperand(constant, i), area, layout, computed));
            }
            value = LLVMIsAConstantExpr(constant) == null
                    ? aggregate(constant, operands)
                    : expression(constant, operands);
        }
        computed.put(constant, value);
        return value;
    }

    private long offset(LLVMValueRef variable, Layout layout) {
        if (!Ir.isDefined(variable)) {
            return 0;
        }
        LLVMTypeRef type = LLVMGlobalGetValueType(variable);
        Long offset = layout.offsets.get(variable);
        if (offset == null) {
            offset = Code.alignUp(layout.end + gap, Math.max(gap, alignment(variable)));
            layout.offsets.put(variable, offset);
            layout.end = offset + ir.sizeOf(type);
            layout.bytes = Code.alignUp(layout.bytes, alignment(variable)) + ir.sizeOf(type);
        }
        return HostAbi.MAX_SHARED_BYTES + offset;
    }

    private int alignment(LLVMValueRef variable) {
        return Math.max(LLVMGetAlignment(variable), ir.alignmentOf(LLVMGlobalGetValueType(variable)));
    }

    private LLVMValueRef aggregate(LLVMValueRef constant, List<LLVMValueRef> elements) {
        LLVMValueRef value = LLVMGetPoison(LLVMTypeOf(constant));
        for (int i = 0; i < elements.size(); i++) {
            value = LLVMIsAConstantVector(constant) == null
                    ? LLVMBuildInsertValue(ir.builder, value, elements.get(i), i, "")
                    : LLVMBuildInsertElement(ir.builder, value, elements.get(i), ir.int32(i), "");
        }
        return value;
    }

    private LLVMValueRef expression(LLVMValueRef constant, List<LLVMValueRef> operands) {
        int opcode = LLVMGetConstOpcode(constant);
        LLVMValueRef first = operands.getFirst();
        return switch (opcode) {
            case LLVMGetElementPtr -> {
                try (var memory = new NativeMemory()) {
                    var indices = memory.pointers(operands.subList(1, operands.size()));
                    LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
                    yield LLVMBuildGEP2(ir.builder, type, first, indices, operands.size() - 1, "");
                }
            }
            case LLVMAdd, LLVMSub, LLVMMul, LLVMXor -> LLVMBuildBinOp(ir.builder, opcode, first, operands.get(1), "");
            case LLVMTrunc, LLVMPtrToInt, LLVMIntToPtr, LLVMBitCast, LLVMAddrSpaceCast ->
                LLVMBuildCast(ir.builder, opcode, first, LLVMTypeOf(constant), "");
            default ->
                throw ir.error("the host cannot compute a vector constant from the address of a shared"
                        + " variable; use instructions instead");
        };
    }
}
