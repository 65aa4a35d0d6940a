package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/**
 * The function that runs one GPU thread of a kernel from one state to the next, which it returns. It starts as a call
 * of the kernel on the unpacked arguments. {@code region.ll} calls it.
 */
final class ThreadBody {
    /** The state in which threads start. */
    static final int START = 0;
    /** The state of a thread that has returned. */
    static final int DONE = -1;

    // The parameters. Those before WORKER are the indices, in the order of %Worker's.
    private static final int BLOCK = 3;
    static final int THREAD_NUMBER = 12;
    static final int WORKER = 13;
    static final int ARGUMENTS = 14;
    static final int SHARED = 15;
    static final int SPILLS = 16;
    static final int LOCALS = 17;
    /** The state, if the caller always resumes the same one, so that inlining keeps only that stretch of code. */
    static final int FIXED_STATE = 18;

    static final int STATE = 19;

    final KernelSignature signature;
    final LLVMValueRef function;
    final String symbol;
    private final Editor ir;

    ThreadBody(Editor ir, LLVMValueRef kernel, KernelSignature signature, int number) {
        this.ir = ir;
        this.signature = signature;
        symbol = "kiln.host.kernel" + number;
        List<LLVMTypeRef> types = new ArrayList<>(Collections.nCopies(WORKER, ir.i32));
        types.addAll(Collections.nCopies(FIXED_STATE - WORKER, ir.pointer));
        types.addAll(List.of(ir.i32, ir.i32));
        function = ir.declare(symbol, ir.i32, types);
        LLVMPositionBuilderAtEnd(ir.builder, LLVMAppendBasicBlockInContext(ir.context, function, ""));
        // The builder still has the line of the last edit, from which the kernel would seem to be called.
        LLVMSetCurrentDebugLocation2(ir.builder, null);
        List<LLVMValueRef> arguments = new ArrayList<>();
        for (int i = 0; i < signature.parameters().size(); i++) {
            Parameter parameter = signature.parameters().get(i);
            for (int word = 0; word < parameter.nativeCount(); word++) {
                arguments.add(unpack(kernel, arguments.size(), signature.offset(i) + (long) word * Long.BYTES));
            }
        }
        ir.call(kernel, arguments);
        LLVMBuildRet(ir.builder, ir.int32(DONE));
    }

    String name() {
        return "kernel " + signature.name();
    }

    LLVMValueRef parameter(int index) {
        return LLVMGetParam(function, index);
    }

    boolean isBlockIndex(LLVMValueRef value) {
        return value.equals(parameter(BLOCK))
                || value.equals(parameter(BLOCK + 1))
                || value.equals(parameter(BLOCK + 2));
    }

    private LLVMValueRef unpack(LLVMValueRef kernel, int index, long offset) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
        LLVMValueRef address = ir.offset(parameter(ARGUMENTS), ir.int64(offset));
        if (hasAttribute(kernel, index, "byval") || hasAttribute(kernel, index, "byref")) {
            return ir.cast(address, type);
        }
        LLVMValueRef value = LLVMBuildLoad2(ir.builder, type, address, "");
        LLVMSetAlignment(value, 1);
        return value;
    }

    private static boolean hasAttribute(LLVMValueRef kernel, int parameter, String name) {
        return Attributes.get(kernel, parameter + 1, name) != null;
    }

    /** Replaces the questions that inlined code asks about its thread by parameters. */
    void bindIndices() {
        for (LLVMValueRef instruction : Code.instructions(function)) {
            switch (Code.calleeName(instruction)) {
                case "kiln.host.index" ->
                    Ir.replace(instruction, parameter((int) LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))));
                case "kiln.host.worker" -> Ir.replace(instruction, parameter(WORKER));
                default -> {}
            }
        }
    }

    /** Tells code that was not inlined which thread calls it. */
    void publishIndices() {
        for (LLVMValueRef instruction : Code.instructions(function)) {
            String callee = Code.calleeName(instruction);
            if (leavesFunction(instruction) || callee.equals(Builtins.STOP) || callee.equals(Guards.CHECK_STACK)) {
                ir.before(instruction);
                ir.call(
                        "kiln.host.publish",
                        ir.nothing,
                        parameter(WORKER),
                        parameter(0),
                        parameter(1),
                        parameter(2),
                        parameter(THREAD_NUMBER));
            }
        }
    }

    /** Returns whether an instruction calls more of the module's code. */
    static boolean leavesFunction(LLVMValueRef instruction) {
        LLVMValueRef callee = Code.callee(instruction);
        return callee == null ? Code.is(instruction, LLVMCall) : Ir.isDefined(callee);
    }
}
