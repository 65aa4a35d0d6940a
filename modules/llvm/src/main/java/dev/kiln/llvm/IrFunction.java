package dev.kiln.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.List;
import java.util.Optional;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A function of an {@link IrModule}, found by its name at each call. Valid when, and on the thread, the module is. */
public final class IrFunction {
    private final IrModule module;
    private final String name;

    IrFunction(IrModule module, String name) {
        this.module = module;
        this.name = name;
    }

    /** Returns the symbol. */
    public String name() {
        return name;
    }

    /** Returns the value of a string attribute. */
    public Optional<String> attribute(String key) {
        return Optional.ofNullable(Attributes.getString(ref(), key));
    }

    /** Sets a string attribute. */
    public void setAttribute(String key, String value) {
        Attributes.setString(ref(), key, value);
    }

    /** Adds {@code !{ptr @function, !"key", i32 value}} to named metadata such as {@code nvvm.annotations}. */
    public void annotate(String list, String key, int value) {
        Metadata.annotate(ref(), list, key, value);
    }

    /** Lets the function's floating-point operations fuse, and with {@code all} take every fast-math liberty. */
    public void relaxFloatingPoint(boolean all) {
        LLVMValueRef function = ref();
        for (int opcode : List.of(LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFNeg, LLVMCall)) {
            for (LLVMValueRef instruction : Ir.instructions(function, opcode)) {
                if (LLVMCanValueUseFastMathFlags(instruction) != 0) {
                    int flags = all ? LLVMFastMathAll : LLVMFastMathAllowContract;
                    LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | flags);
                }
            }
        }
    }

    private LLVMValueRef ref() {
        LLVMValueRef function = LLVMGetNamedFunction(module.ref(), name);
        if (function == null) {
            throw new IllegalStateException("function " + name + " is no longer in the module");
        }
        return function;
    }

    @Override
    public String toString() {
        return name;
    }
}
