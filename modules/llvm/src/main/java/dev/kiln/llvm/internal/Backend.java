package dev.kiln.llvm.internal;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.target.InvalidTargetException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMErrorRef;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetMachineRef;
import org.bytedeco.llvm.LLVM.LLVMTargetRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** An LLVM target machine, lent to one compile at a time and kept for the next. */
public final class Backend implements AutoCloseable {
    /** A target machine never frees the names and subtargets that it has seen. */
    private static final int MAX_USES = 500;

    private static final int MAX_IDLE = 32;
    private static final Deque<Backend> IDLE = new ArrayDeque<>();

    private final String key;
    private final String triple;
    private final String layout;
    private final LLVMTargetMachineRef machine;
    private int usesLeft;

    private Backend(String key, MachineSpec description, int level) {
        this.key = key;
        triple = description.triple();
        usesLeft = description.has(MachineSpec.Trait.REUSABLE) ? MAX_USES : 1;
        try (var memory = new NativeMemory()) {
            var target = new LLVMTargetRef();
            PointerPointer<?> error = memory.slots(1);
            if (LLVMGetTargetFromTriple(memory.string(triple), target, error) != 0) {
                throw new InvalidTargetException(
                        "LLVM has no back end for the triple " + triple + ": " + Ir.message(error));
            }
            machine = LLVMCreateTargetMachine(
                    target,
                    triple,
                    description.cpu(),
                    description.features(),
                    level,
                    LLVMRelocPIC,
                    LLVMCodeModelDefault);
        }
        var data = LLVMCreateTargetDataLayout(machine);
        layout = Ir.message(LLVMCopyStringRepOfTargetData(data));
        LLVMDisposeTargetData(data);
    }

    public static Backend borrow(MachineSpec description, int wanted) {
        int level = description.has(MachineSpec.Trait.OPTIMIZING_CODE_GENERATOR) ? Math.max(1, wanted) : wanted;
        String key = description + " " + level;
        synchronized (IDLE) {
            for (var idle = IDLE.iterator(); idle.hasNext(); ) {
                Backend backend = idle.next();
                if (backend.key.equals(key)) {
                    idle.remove();
                    return backend;
                }
            }
        }
        return new Backend(key, description, level);
    }

    public String triple() {
        return triple;
    }

    public String layout() {
        return layout;
    }

    /** Returns the address space of the stack, which the layout gives as {@code -A5}. */
    public int allocaSpace() {
        int start = layout.indexOf("-A") + 2;
        int end = layout.indexOf('-', start);
        return start < 2 ? 0 : Integer.parseInt(layout.substring(start, end < 0 ? layout.length() : end));
    }

    public void adopt(LLVMModuleRef module) {
        LLVMSetTarget(module, triple);
        LLVMSetDataLayout(module, layout);
    }

    public void runPasses(LLVMModuleRef module, String passes, LlvmContext context) {
        runPasses(module, null, passes, context);
    }

    /** Runs passes on one function, or on the module if there is none. */
    public void runPasses(LLVMModuleRef module, @Nullable LLVMValueRef function, String passes, LlvmContext context) {
        var options = LLVMCreatePassBuilderOptions();
        LLVMPassBuilderOptionsSetSLPVectorization(options, 1);
        LLVMPassBuilderOptionsSetCallGraphProfile(options, 0);
        LLVMErrorRef error = function == null
                ? LLVMRunPasses(module, passes, machine, options)
                : LLVMRunPassesOnFunction(function, passes, machine, options);
        LLVMDisposePassBuilderOptions(options);
        if (error != null) {
            BytePointer message = LLVMGetErrorMessage(error);
            String text = message.getString();
            LLVMDisposeErrorMessage(message);
            throw context.error("LLVM cannot run the passes " + passes + ": " + text);
        }
        context.check();
    }

    /** Generates code, which changes the module. */
    public byte[] emit(LLVMModuleRef module, int fileType, LlvmContext context) {
        try (var memory = new NativeMemory()) {
            var buffer = new LLVMMemoryBufferRef();
            PointerPointer<?> error = memory.slots(1);
            boolean failed = LLVMTargetMachineEmitToMemoryBuffer(machine, module, fileType, error, buffer) != 0;
            if (failed) {
                throw context.error("LLVM cannot generate code: " + Messages.shorten(Ir.message(error)));
            }
            return Ir.bytes(buffer);
        }
    }

    @Override
    public void close() {
        Backend retired = this;
        if (--usesLeft > 0) {
            synchronized (IDLE) {
                IDLE.addFirst(this);
                retired = IDLE.size() > MAX_IDLE ? IDLE.removeLast() : null;
            }
        }
        if (retired != null) {
            LLVMDisposeTargetMachine(retired.machine);
        }
    }
}
