package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Takes integers and addresses apart, to tell how far two are from each other and what one is a multiple of. */
final class Sums {
    private static final int MAX_TERMS = 8;
    private static final int MAX_STEPS = 100;

    /**
     * A constant plus multiples of terms, which wraps as its type does. A term is a value, or a list that stands for the
     * extension of a narrower sum.
     */
    record Sum(Map<Object, Long> terms, long constant) {}

    private final Editor ir;
    private final Map<LLVMValueRef, Sum> sums = new HashMap<>();
    private final Map<Object, Integer> zeros = new HashMap<>();
    private int steps;

    Sums(Editor ir) {
        this.ir = ir;
    }

    Sum of(LLVMValueRef value) {
        Sum sum = sums.get(value);
        if (sum == null) {
            sum = Values.width(value) > Long.SIZE ? null : split(value);
            sum = sum == null || sum.terms().size() > MAX_TERMS ? new Sum(Map.of(value, 1L), 0) : sum;
            sums.put(value, sum);
        }
        return sum;
    }

    private @Nullable Sum split(LLVMValueRef value) {
        Long known = Values.constant(value);
        if (known != null) {
            return new Sum(Map.of(), known);
        }
        int opcode = Values.opcode(value);
        int width = Values.width(value);
        if (opcode == LLVMAddrSpaceCast) {
            return of(LLVMGetOperand(value, 0));
        } else if (opcode == LLVMGetElementPtr) {
            return address(value);
        } else if (width == 0 || LLVMIsAInstruction(value) == null) {
            return null;
        } else if (opcode == LLVMSExt || opcode == LLVMZExt) {
            return extend(LLVMGetOperand(value, 0), opcode == LLVMSExt || LLVMGetNNeg(value) != 0);
        } else if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value) != 0)) {
            return add(of(LLVMGetOperand(value, 0)), of(LLVMGetOperand(value, 1)), opcode == LLVMSub ? -1 : 1, width);
        }
        Long right = opcode == LLVMMul || opcode == LLVMShl ? Values.constant(LLVMGetOperand(value, 1)) : null;
        return right == null
                ? null
                : add(
                        new Sum(Map.of(), 0),
                        of(LLVMGetOperand(value, 0)),
                        opcode == LLVMMul ? right : 1L << right,
                        width);
    }

    /** Only the constant's bits below those of the terms can leave the extension, since they carry nothing. */
    private Sum extend(LLVMValueRef narrow, boolean signed) {
        Sum sum = of(narrow);
        int free = Math.min(zeros(sum.terms()), Values.width(narrow) - 1);
        long low = sum.constant() & ((1L << free) - 1);
        Object term = List.of(signed, Values.width(narrow), sum.terms(), sum.constant() - low);
        zeros.put(term, free);
        return new Sum(Map.of(term, 1L), low);
    }

    private @Nullable Sum address(LLVMValueRef element) {
        Sum sum = of(LLVMGetOperand(element, 0));
        LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
        for (int i = 1; i < LLVMGetNumOperands(element); i++) {
            LLVMValueRef index = LLVMGetOperand(element, i);
            if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
                int field = (int) LLVMConstIntGetZExtValue(index);
                long offset = LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir.module), type, field);
                sum = new Sum(sum.terms(), sum.constant() + offset);
                type = LLVMStructGetTypeAtIndex(type, field);
            } else if (Values.width(index) == Long.SIZE || Values.constant(index) != null) {
                type = i > 1 ? LLVMGetElementType(type) : type;
                sum = add(sum, of(index), ir.sizeOf(type), Long.SIZE);
            } else {
                return null;
            }
        }
        return sum;
    }

    private static Sum add(Sum left, Sum right, long times, int width) {
        int spare = Long.SIZE - width;
        Map<Object, Long> terms = new HashMap<>(left.terms());
        for (var term : right.terms().entrySet()) {
            terms.put(
                    term.getKey(), (terms.getOrDefault(term.getKey(), 0L) + term.getValue() * times) << spare >> spare);
            terms.remove(term.getKey(), 0L);
        }
        return new Sum(terms, (left.constant() + right.constant() * times) << spare >> spare);
    }

    /** Returns how many low bits are sure to be zero in a sum of these terms. */
    int zeros(Map<Object, Long> terms) {
        int least = Long.SIZE;
        for (var term : terms.entrySet()) {
            if (!zeros.containsKey(term.getKey())) {
                steps = 0;
                zeros.put(term.getKey(), zeros((LLVMValueRef) term.getKey(), new HashSet<>()));
            }
            least = Math.min(least, zeros.getOrDefault(term.getKey(), 0) + Long.numberOfTrailingZeros(term.getValue()));
        }
        return least;
    }

    /** A phi that is met again is taken to keep its zeros, which holds by induction since no case here drops any. */
    private int zeros(LLVMValueRef value, Set<LLVMValueRef> phis) {
        Long known = Values.constant(value);
        if (known != null) {
            return Long.numberOfTrailingZeros(known);
        } else if (LLVMIsAGlobalVariable(value) != null || Code.is(value, LLVMAlloca)) {
            return Integer.numberOfTrailingZeros(Math.max(1, LLVMGetAlignment(value)));
        } else if (phis.contains(value)) {
            return Long.SIZE;
        } else if (++steps > MAX_STEPS) {
            return 0;
        }
        return switch (LLVMGetInstructionOpcode(value)) {
            case LLVMSExt, LLVMZExt, LLVMTrunc -> zeros(value, 0, phis);
            case LLVMAdd, LLVMSub, LLVMOr, LLVMXor -> Math.min(zeros(value, 0, phis), zeros(value, 1, phis));
            case LLVMAnd -> Math.max(zeros(value, 0, phis), zeros(value, 1, phis));
            case LLVMSelect -> Math.min(zeros(value, 1, phis), zeros(value, 2, phis));
            case LLVMMul -> Math.min(zeros(value, 0, phis) + zeros(value, 1, phis), Long.SIZE);
            case LLVMShl -> {
                Long shift = Values.constant(LLVMGetOperand(value, 1));
                yield Math.min(
                        zeros(value, 0, phis) + (shift == null ? 0 : Math.clamp(shift, 0, Long.SIZE)), Long.SIZE);
            }
            case LLVMPHI -> {
                int least = Long.SIZE;
                phis.add(value);
                for (int i = 0; i < LLVMCountIncoming(value); i++) {
                    least = Math.min(least, zeros(value, i, phis));
                }
                phis.remove(value);
                yield least;
            }
            default -> 0;
        };
    }

    private int zeros(LLVMValueRef instruction, int operand, Set<LLVMValueRef> phis) {
        return zeros(LLVMGetOperand(instruction, operand), phis);
    }
}
