package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Finds, in sums of ints, the products of all four signed bytes of two words, and calls {@link Operation#DOT4} for them. */
final class ByteDots {
    private static final int LANES = 4;

    /** A byte of an integer or a vector, counted from the lowest. */
    private record Source(LLVMValueRef value, int number) {
        Object word() {
            return List.of(value, number / LANES);
        }
    }

    private record Product(LLVMValueRef value, Source left, Source right) {}

    private final Editor ir;

    private ByteDots(Editor ir) {
        this.ir = ir;
    }

    /** Returns whether it found any. What they replace is left unused. */
    static boolean run(Editor ir, LLVMValueRef function) {
        boolean any = false;
        if (Ir.instructions(function, LLVMMul).size() >= LANES) {
            var dots = new ByteDots(ir);
            for (LLVMValueRef sum : Ir.instructions(function, LLVMAdd)) {
                any |= Values.width(sum) == Integer.SIZE && !isPartOfSum(sum) && dots.rewrite(sum);
            }
        }
        return any;
    }

    private static boolean isPartOfSum(LLVMValueRef value) {
        List<LLVMValueRef> users = Code.is(value, LLVMAdd) ? Ir.users(value) : List.of();
        return users.size() == 1
                && Code.is(users.getFirst(), LLVMAdd)
                && LLVMGetInstructionParent(users.getFirst()).equals(LLVMGetInstructionParent(value));
    }

    private static void addTerms(LLVMValueRef sum, List<LLVMValueRef> terms) {
        for (LLVMValueRef operand : Values.operands(sum)) {
            if (isPartOfSum(operand)) {
                addTerms(operand, terms);
            } else {
                terms.add(operand);
            }
        }
    }

    private boolean rewrite(LLVMValueRef sum) {
        List<LLVMValueRef> terms = new ArrayList<>();
        addTerms(sum, terms);
        Map<Object, Map<Integer, Product>> pairs = new HashMap<>();
        List<Product> dots = new ArrayList<>();
        for (LLVMValueRef term : List.copyOf(terms)) {
            Source left = Code.is(term, LLVMMul) ? signedByte(LLVMGetOperand(term, 0)) : null;
            Source right = left == null ? null : signedByte(LLVMGetOperand(term, 1));
            if (left != null && right != null && left.number() % LANES == right.number() % LANES) {
                Object words = new HashSet<>(List.of(left.word(), right.word()));
                Map<Integer, Product> lanes = pairs.computeIfAbsent(words, _ -> new HashMap<>());
                var product = new Product(term, left, right);
                lanes.put(left.number() % LANES, product);
                if (lanes.size() == LANES) {
                    lanes.values().forEach(lane -> terms.remove(lane.value()));
                    lanes.clear();
                    dots.add(product);
                }
            }
        }
        if (dots.isEmpty()) {
            return false;
        }
        ir.before(sum);
        LLVMValueRef total = terms.isEmpty() ? ir.int32(0) : terms.removeFirst();
        for (LLVMValueRef term : terms) {
            total = LLVMBuildAdd(ir.builder, total, term, "");
        }
        for (Product dot : dots) {
            total = ir.call(Operation.DOT4.basic().symbol(), ir.i32, word(dot.left()), word(dot.right()), total);
        }
        LLVMReplaceAllUsesWith(sum, total);
        return true;
    }

    private LLVMValueRef word(Source source) {
        int words = (int) ir.sizeOf(LLVMTypeOf(source.value())) / LANES;
        LLVMValueRef all =
                LLVMBuildBitCast(ir.builder, source.value(), words == 1 ? ir.i32 : LLVMVectorType(ir.i32, words), "");
        return words == 1 ? all : LLVMBuildExtractElement(ir.builder, all, ir.int32(source.number() / LANES), "");
    }

    private @Nullable Source signedByte(LLVMValueRef value) {
        if (Code.is(value, LLVMSExt) && Values.width(LLVMGetOperand(value, 0)) == Byte.SIZE) {
            return trace(LLVMGetOperand(value, 0), 0);
        }
        boolean top = Code.is(value, LLVMAShr) && Objects.equals(Values.constant(LLVMGetOperand(value, 1)), 24L);
        return top ? trace(LLVMGetOperand(value, 0), LANES - 1) : null;
    }

    /** Follows a byte back through the shifts and masks that move it, to a value that is whole words. */
    private @Nullable Source trace(LLVMValueRef value, int number) {
        int opcode = LLVMGetInstructionOpcode(value);
        int bytes = Values.width(value) / Byte.SIZE;
        boolean binary = LLVMIsABinaryOperator(value) != null || opcode == LLVMExtractElement;
        Long right = binary && bytes > 0 ? Values.constant(LLVMGetOperand(value, 1)) : null;
        long from = opcode == LLVMTrunc && bytes > 0 ? number : -1;
        if (right != null) {
            long shift = right % Byte.SIZE == 0 ? right / Byte.SIZE : Integer.MAX_VALUE;
            from = switch (opcode) {
                case LLVMShl -> number - shift;
                case LLVMLShr, LLVMAShr -> number + shift < bytes ? number + shift : -1;
                case LLVMAnd -> (byte) (right >> (number * Byte.SIZE)) == -1 ? number : -1;
                case LLVMExtractElement -> right * bytes + number;
                default -> -1;
            };
        }
        Source earlier = from < 0 ? null : trace(LLVMGetOperand(value, 0), (int) from);
        long bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir.module), LLVMTypeOf(value));
        boolean words = bits >= Integer.SIZE && Long.bitCount(bits) == 1;
        return earlier != null ? earlier : words ? new Source(value, number) : null;
    }
}
