package dev.kiln.llvm.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.target.CompileException;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/** A module being rewritten, with a builder, and the edits that LLVM's C API leaves to its callers. */
public final class Editor implements AutoCloseable {
    public final LLVMModuleRef module;
    public final LLVMContextRef context;
    public final LLVMBuilderRef builder;
    public final LLVMTypeRef i32;
    public final LLVMTypeRef i64;
    public final LLVMTypeRef pointer;
    public final LLVMTypeRef nothing;
    private final IrModule owner;

    public Editor(IrModule owner) {
        this.owner = owner;
        module = Ir.module(owner.nativeHandle());
        context = LLVMGetModuleContext(module);
        builder = LLVMCreateBuilderInContext(context);
        i32 = LLVMInt32TypeInContext(context);
        i64 = LLVMInt64TypeInContext(context);
        pointer = LLVMPointerTypeInContext(context, 0);
        nothing = LLVMVoidTypeInContext(context);
    }

    public CompileException error(String message) {
        return owner.error(message);
    }

    public void run(String passes) {
        owner.runPasses(passes);
    }

    public LLVMValueRef int32(long value) {
        return LLVMConstInt(i32, value, 0);
    }

    public LLVMValueRef int64(long value) {
        return LLVMConstInt(i64, value, 0);
    }

    public long sizeOf(LLVMTypeRef type) {
        return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
    }

    public int alignmentOf(LLVMTypeRef type) {
        return LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), type);
    }

    public LLVMValueRef declare(String name, LLVMTypeRef result, List<LLVMTypeRef> parameters) {
        return Ir.declare(module, name, Ir.functionType(result, parameters));
    }

    /** Makes the builder insert before an instruction, and returns it. */
    public LLVMBuilderRef before(LLVMValueRef instruction) {
        LLVMPositionBuilderBefore(builder, instruction);
        return builder;
    }

    /** Returns a new variable on a function's stack, and leaves the builder just after it. */
    public LLVMValueRef variable(LLVMValueRef function, LLVMTypeRef type) {
        return LLVMBuildAlloca(before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function))), type, "");
    }

    public LLVMValueRef call(LLVMValueRef function, List<LLVMValueRef> arguments) {
        return Ir.call(builder, LLVMGlobalGetValueType(function), function, arguments);
    }

    /** Calls a function by name, declaring it from the arguments if need be. */
    public LLVMValueRef call(String name, LLVMTypeRef result, LLVMValueRef... arguments) {
        List<LLVMTypeRef> types = new ArrayList<>();
        for (LLVMValueRef argument : arguments) {
            types.add(LLVMTypeOf(argument));
        }
        return call(declare(name, result, types), List.of(arguments));
    }

    public LLVMValueRef element(LLVMTypeRef type, LLVMValueRef base, LLVMValueRef index) {
        try (var memory = new NativeMemory()) {
            return LLVMBuildInBoundsGEP2(builder, type, base, memory.pointers(index), 1, "");
        }
    }

    public LLVMValueRef offset(LLVMValueRef base, LLVMValueRef bytes) {
        try (var memory = new NativeMemory()) {
            return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), base, memory.pointers(bytes), 1, "");
        }
    }

    /** Gives a pointer the address space of a type. On the CPU they are all one. */
    public LLVMValueRef cast(LLVMValueRef address, LLVMTypeRef type) {
        return LLVMBuildPointerCast(builder, address, type, "");
    }

    /** Moves an instruction to where the builder inserts. */
    public void move(LLVMValueRef instruction) {
        LLVMInstructionRemoveFromParent(instruction);
        insert(instruction);
    }

    /** Inserts a copy of an instruction, or one that was taken out. It keeps its source line, if it has one. */
    public void insert(LLVMValueRef instruction) {
        LLVMMetadataRef line = LLVMInstructionGetDebugLoc(instruction);
        LLVMInsertIntoBuilder(builder, instruction);
        if (line != null) {
            LLVMInstructionSetDebugLoc(instruction, line);
        }
    }

    /** Gives what is built next the source line of an instruction, as {@link #before} does. */
    public void takeLineOf(LLVMValueRef instruction) {
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    }

    /** Moves an instruction and all after it to a new block, which it returns. The builder is to end the old one. */
    public LLVMBasicBlockRef splitAt(LLVMValueRef first) {
        LLVMBasicBlockRef head = LLVMGetInstructionParent(first);
        LLVMBasicBlockRef tail = LLVMAppendBasicBlockInContext(context, LLVMGetBasicBlockParent(head), "");
        LLVMMoveBasicBlockAfter(tail, head);
        // Replacing a block also updates its successors' phis. The new one has none yet, so only branches come back.
        LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(head), LLVMBasicBlockAsValue(tail));
        LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
        LLVMPositionBuilderAtEnd(builder, tail);
        takeLineOf(first);
        for (LLVMValueRef next = first; next != null; ) {
            LLVMValueRef instruction = next;
            next = LLVMGetNextInstruction(instruction);
            move(instruction);
        }
        redirectOwnPhis(head, tail);
        LLVMPositionBuilderAtEnd(builder, head);
        takeLineOf(first);
        return tail;
    }

    /** That trick misses a block that is its own successor, and the C API cannot change a phi's block. */
    private void redirectOwnPhis(LLVMBasicBlockRef head, LLVMBasicBlockRef tail) {
        for (LLVMValueRef phi : Code.instructions(head)) {
            if (!Code.is(phi, LLVMPHI)) {
                return;
            }
            List<LLVMValueRef> values = new ArrayList<>();
            List<LLVMBasicBlockRef> blocks = new ArrayList<>();
            for (int i = 0; i < LLVMCountIncoming(phi); i++) {
                LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
                values.add(LLVMGetIncomingValue(phi, i));
                blocks.add(from.equals(head) ? tail : from);
            }
            if (blocks.contains(tail)) {
                try (var memory = new NativeMemory()) {
                    LLVMValueRef fresh = LLVMBuildPhi(before(phi), LLVMTypeOf(phi), "");
                    LLVMAddIncoming(fresh, memory.pointers(values), memory.pointers(blocks), values.size());
                    Ir.replace(phi, fresh);
                }
            }
        }
    }

    /** LLVM's passes crash on invalid IR, so a slip of ours must be caught before they see it. */
    public void verify() {
        try (var memory = new NativeMemory()) {
            var message = memory.slots(1);
            boolean broken = LLVMVerifyModule(module, LLVMReturnStatusAction, message) != 0;
            String text = Ir.message(message);
            if (broken) {
                throw error("Kiln made invalid code of this module, which is a bug in Kiln: " + Messages.shorten(text));
            }
        }
    }

    /** Links the whole of a text of our own. Every reference to a declaration that it defines becomes invalid. */
    public void link(String text) {
        try (var memory = new NativeMemory()) {
            var library = new LLVMModuleRef();
            var error = memory.slots(1);
            if (LLVMParseIRInContext(context, Ir.buffer(text.getBytes(UTF_8), "builtins"), library, error) != 0) {
                throw new IllegalStateException(Ir.message(error));
            }
            LLVMSetTarget(library, LLVMGetTarget(module));
            LLVMSetModuleDataLayout(library, LLVMGetModuleDataLayout(module));
            if (LLVMLinkModules2(module, library) != 0) {
                throw new IllegalStateException("Kiln's own definitions clash with the module");
            }
        }
    }

    @Override
    public void close() {
        LLVMDisposeBuilder(builder);
    }
}
