package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.VariableUses;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private final VariableUses uses;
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
            }
        }
        uses = new VariableUses(ir, variables, symbol -> symbol.replace(HostAbi.GLOBAL_PREFIX, ""));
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
        uses.deleteVariables();
    }

    private void rewrite(List<LLVMValueRef> instructions, LLVMValueRef area, Layout layout) {
        uses.replace(instructions, variable -> ir.offset(area, ir.int64(offset(variable, layout))));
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
}
