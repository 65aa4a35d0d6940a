package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Tells which pieces of inline assembly only <i>accumulate</i>: each result goes round a loop, straight to the operand of the
 * same number, so that no register of theirs need be moved or freed within it.
 */
public final class Accumulations {
    private Accumulations() {}

    /**
     * Rewrites each piece of a kind, unless it only accumulates and is alone of that kind in its loop.
     *
     * @param kind tests a piece's text. Such a piece has side effects, and gives a struct
     */
    public static void rewriteOthers(IrModule module, Predicate<String> kind, UnaryOperator<String> change) {
        for (LLVMValueRef function : Ir.definedFunctions(Ir.module(module.nativeHandle()))) {
            List<LLVMValueRef> pieces = Ir.instructions(function, LLVMCall).stream()
                    .filter(call -> LLVMIsAInlineAsm(LLVMGetCalledValue(call)) != null && kind.test(textOf(call)))
                    .toList();
            var graph = new FlowGraph(function);
            for (LLVMValueRef piece : pieces) {
                if (!accumulates(piece, pieces, graph)) {
                    setText(piece, change.apply(textOf(piece)));
                }
            }
        }
    }

    private static boolean accumulates(LLVMValueRef piece, List<LLVMValueRef> pieces, FlowGraph graph) {
        LLVMValueRef first = LLVMGetOperand(piece, 0);
        if (!Code.is(first, LLVMPHI) || !graph.reaches(LLVMGetInstructionParent(first))) {
            return false;
        }
        LLVMBasicBlockRef head = LLVMGetInstructionParent(first);
        int start = graph.number(head);
        Predicate<LLVMValueRef> inside = value -> graph.isInLoop(LLVMGetInstructionParent(value), start);
        if (!pieces.stream().filter(inside).toList().equals(List.of(piece))) {
            return false;
        }
        for (int i = 0; i < LLVMCountStructElementTypes(LLVMTypeOf(piece)); i++) {
            LLVMValueRef phi = LLVMGetOperand(piece, i);
            if (!Code.is(phi, LLVMPHI)
                    || !LLVMGetInstructionParent(phi).equals(head)
                    || Ir.users(phi).stream().filter(inside).count() != 1) {
                return false;
            }
            for (int way = 0; way < LLVMCountIncoming(phi); way++) {
                LLVMValueRef value = LLVMGetIncomingValue(phi, way);
                if (graph.isInLoop(LLVMGetIncomingBlock(phi, way), start)
                        && !(isResult(value, piece, i)
                                && Ir.users(value).stream().filter(inside).allMatch(phi::equals))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean isResult(LLVMValueRef value, LLVMValueRef piece, int number) {
        return Code.is(value, LLVMExtractValue)
                && LLVMGetOperand(value, 0).equals(piece)
                && LLVMGetIndices(value).get() == number;
    }

    private static String textOf(LLVMValueRef call) {
        return Ir.inlineAssembly(LLVMGetCalledValue(call));
    }

    private static void setText(LLVMValueRef call, String text) {
        try (var memory = new NativeMemory()) {
            var length = new SizeTPointer(memory.allocate(Long.BYTES));
            String registers =
                    Ir.string(LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), length), length.get());
            LLVMValueRef assembly = LLVMGetInlineAsm(
                    LLVMGetCalledFunctionType(call),
                    text,
                    Ir.length(text),
                    registers,
                    registers.length(),
                    1,
                    0,
                    LLVMInlineAsmDialectATT,
                    0);
            LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, assembly);
        }
    }
}
