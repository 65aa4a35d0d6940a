package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.*;

/**
 * Reads ahead of masked loads. A guard such as {@code i < n} masks every load of a vectorised loop, and processors do not
 * all detect a stream of those: on Zen 5, saxpy runs at half speed.
 */
final class Prefetches {
    private static final int DISTANCE = 2048;

    private Prefetches() {}

    static void add(Editor ir) {
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            if (Ir.name(function).startsWith("llvm.masked.load.")) {
                for (LLVMValueRef load : Ir.calls(function)) {
                    LLVMValueRef address = LLVMGetOperand(load, 0);
                    if (!SharedMemory.holds(address)) {
                        ir.before(load);
                        LLVMValueRef ahead = ir.offset(ir.cast(address, ir.pointer), ir.int64(DISTANCE));
                        // A read, into every level of the data cache.
                        ir.call("llvm.prefetch.p0", ir.nothing, ahead, ir.int32(0), ir.int32(3), ir.int32(1));
                    }
                }
            }
        }
    }
}
