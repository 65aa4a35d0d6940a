package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.*;

/**
 * Reads ahead of masked loads. A guard such as {@code i < n} masks every load of a vectorised loop, and processors do not
 * all detect a stream of those: on Zen 5, saxpy runs at half speed.
 */
final class Prefetches {
    private static final int DISTANCE = 2048;
    /** Marks the parameters in {@code region.ll} that point to a block's own memory. */
    private static final String CACHED = "kiln.cached";

    private Prefetches() {}

    static void add(Editor ir) {
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            if (Ir.name(function).startsWith("llvm.masked.load.")) {
                for (LLVMValueRef load : Ir.calls(function)) {
                    LLVMValueRef address = LLVMGetOperand(load, 0);
                    if (!isCached(address)) {
                        ir.before(load);
                        LLVMValueRef ahead = ir.offset(ir.cast(address, ir.pointer), ir.int64(DISTANCE));
                        // A read, into every level of the data cache.
                        ir.call("llvm.prefetch.p0", ir.nothing, ahead, ir.int32(0), ir.int32(3), ir.int32(1));
                    }
                }
            }
        }
    }

    /** The optimiser often removes the casts to shared memory's address space, so that alone does not tell. */
    private static boolean isCached(LLVMValueRef address) {
        LLVMValueRef base = address;
        while (Code.is(base, LLVMGetElementPtr) || Code.is(base, LLVMAddrSpaceCast)) {
            base = LLVMGetOperand(base, 0);
        }
        if (LLVMIsAArgument(base) != null) {
            LLVMValueRef function = LLVMGetParamParent(base);
            for (int i = 0; i < LLVMCountParams(function); i++) {
                if (LLVMGetParam(function, i).equals(base) && Attributes.getString(function, i + 1, CACHED) != null) {
                    return true;
                }
            }
        }
        return SharedMemory.holds(address);
    }
}
