package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the phis and selects that choose between local arrays, as one that is carried round a loop does, with a
 * number. Registers have no address, so each access then goes to every array, and the number says which one counts.
 */
final class ArrayChoices {
    private static final int MAX_ARRAYS = 4;

    private final Editor ir;

    /** Each has twice its position here for a number, and its end the next, so numbers compare as addresses might. */
    private final List<LLVMValueRef> arrays = new ArrayList<>();

    private final Set<LLVMValueRef> choices = new LinkedHashSet<>();
    private final Map<LLVMValueRef, LLVMValueRef> numbers = new HashMap<>();

    private ArrayChoices(Editor ir) {
        this.ir = ir;
    }

    /** Rewrites each group of arrays that can then get into registers, and returns whether there was any. */
    static boolean resolve(Editor ir, List<LLVMValueRef> smallArrays, List<Loop> loops) {
        boolean any = false;
        for (LLVMValueRef array : smallArrays) {
            var group = new ArrayChoices(ir);
            if (group.gather(array) && !group.choices.isEmpty() && group.fitsRegisters(loops)) {
                group.rewrite();
                any = true;
            }
        }
        return any;
    }

    private static boolean isChoice(LLVMValueRef value) {
        return Code.is(value, LLVMPHI) || Code.is(value, LLVMSelect) || Code.is(value, LLVMFreeze);
    }

    private static List<LLVMValueRef> options(LLVMValueRef choice) {
        List<LLVMValueRef> operands = Values.operands(choice);
        return operands.subList(Code.is(choice, LLVMSelect) ? 1 : 0, operands.size());
    }

    private static LLVMValueRef withoutCast(LLVMValueRef address) {
        return Code.is(address, LLVMAddrSpaceCast) ? LLVMGetOperand(address, 0) : address;
    }

    /** Adds an address, and all that it is chosen among. Returns false if any is not a whole local array. */
    private boolean gather(LLVMValueRef option) {
        LLVMValueRef address = withoutCast(option);
        if (LLVMIsUndef(address) != 0 || arrays.contains(address) || choices.contains(option)) {
            return true;
        }
        List<LLVMValueRef> next = new ArrayList<>();
        if (Code.is(address, LLVMAlloca)) {
            arrays.add(address);
        } else if (isChoice(option)) {
            choices.add(option);
            next.addAll(options(option));
        } else {
            return false;
        }
        for (LLVMValueRef user : Ir.users(address)) {
            List<LLVMValueRef> users = Code.is(user, LLVMAddrSpaceCast) ? Ir.users(user) : List.of(user);
            users.stream().filter(ArrayChoices::isChoice).forEach(next::add);
        }
        return next.stream().allMatch(this::gather);
    }

    private boolean fitsRegisters(List<Loop> loops) {
        long bytes = ir.sizeOf(LLVMGetAllocatedType(arrays.getFirst()));
        return arrays.size() <= MAX_ARRAYS
                && bytes * arrays.size() / Integer.BYTES <= Unrolling.MAX_REGISTERS / 2
                && arrays.stream().allMatch(array -> ir.sizeOf(LLVMGetAllocatedType(array)) == bytes)
                && choices.stream().allMatch(this::isOnlyAccessed)
                && arrays.stream().allMatch(array -> new ArrayUses(array).loopsToUnroll(loops, choices) != null);
    }

    private boolean isOnlyAccessed(LLVMValueRef address) {
        for (LLVMValueRef user : Ir.users(address)) {
            boolean known = switch (LLVMGetInstructionOpcode(user)) {
                case LLVMGetElementPtr -> isOnlyAccessed(user);
                case LLVMLoad -> true;
                case LLVMStore -> !LLVMGetOperand(user, 0).equals(address);
                case LLVMCall -> LLVMIsAMemIntrinsic(user) != null && Values.constant(LLVMGetOperand(user, 2)) != null;
                case LLVMICmp ->
                    Values.operands(user).stream().allMatch(side -> choices.contains(side) || fixedNumberOf(side) >= 0);
                default -> choices.contains(user);
            };
            if (!known) {
                return false;
            }
        }
        return true;
    }

    private void rewrite() {
        for (LLVMValueRef choice : choices) {
            new Chosen(choice).rewriteUses(choice, array -> ir.cast(array, LLVMTypeOf(choice)));
        }
        for (LLVMValueRef choice : choices) {
            Ir.replace(choice, LLVMGetPoison(LLVMTypeOf(choice)));
        }
    }

    private static void addOptions(LLVMValueRef option, Set<LLVMValueRef> reached) {
        if (reached.add(withoutCast(option)) && isChoice(option)) {
            options(option).forEach(next -> addOptions(next, reached));
        }
    }

    /** Returns the number of an array's start or end, or a negative one for any other address. */
    private int fixedNumberOf(LLVMValueRef address) {
        boolean isEnd = Code.is(address, LLVMGetElementPtr)
                && LLVMGetNumOperands(address) == 2
                && Objects.equals(Values.constant(LLVMGetOperand(address, 1)), 1L)
                && LLVMGetGEPSourceElementType(address).equals(LLVMGetAllocatedType(arrays.getFirst()));
        return 2 * arrays.indexOf(withoutCast(isEnd ? LLVMGetOperand(address, 0) : address)) + (isEnd ? 1 : 0);
    }

    private LLVMValueRef numberOf(LLVMValueRef option) {
        if (!choices.contains(option)) {
            return ir.int32(fixedNumberOf(option));
        } else if (Code.is(option, LLVMFreeze)) {
            return numberOf(LLVMGetOperand(option, 0));
        }
        LLVMValueRef number = numbers.get(option);
        if (number == null && Code.is(option, LLVMSelect)) {
            LLVMValueRef ifSet = numberOf(LLVMGetOperand(option, 1));
            LLVMValueRef otherwise = numberOf(LLVMGetOperand(option, 2));
            number = LLVMBuildSelect(ir.before(option), LLVMGetOperand(option, 0), ifSet, otherwise, "");
            numbers.put(option, number);
        } else if (number == null) {
            number = LLVMBuildPhi(ir.before(option), ir.i32, "");
            numbers.put(option, number);
            try (var memory = new NativeMemory()) {
                for (int i = 0; i < LLVMCountIncoming(option); i++) {
                    var incoming = memory.pointers(numberOf(LLVMGetIncomingValue(option, i)));
                    LLVMAddIncoming(number, incoming, memory.pointers(LLVMGetIncomingBlock(option, i)), 1);
                }
            }
        }
        return number;
    }

    /** A choice's number, and the arrays that it may stand for. */
    private final class Chosen {
        private final LLVMValueRef number;
        private final List<LLVMValueRef> among;

        Chosen(LLVMValueRef choice) {
            Set<LLVMValueRef> reached = new HashSet<>();
            addOptions(choice, reached);
            number = numberOf(choice);
            among = arrays.stream().filter(reached::contains).toList();
        }

        /** Takes an address, and a way to find the same place in any array. */
        void rewriteUses(LLVMValueRef address, UnaryOperator<LLVMValueRef> place) {
            for (LLVMValueRef user = nextUser(address); user != null; user = nextUser(address)) {
                rewrite(user, address, place);
            }
        }

        private @Nullable LLVMValueRef nextUser(LLVMValueRef address) {
            return Ir.users(address).stream()
                    .filter(user -> !choices.contains(user))
                    .findFirst()
                    .orElse(null);
        }

        private void rewrite(LLVMValueRef user, LLVMValueRef address, UnaryOperator<LLVMValueRef> place) {
            ir.before(user);
            switch (LLVMGetInstructionOpcode(user)) {
                case LLVMGetElementPtr ->
                    rewriteUses(user, array -> {
                        LLVMValueRef copy = LLVMInstructionClone(user);
                        LLVMSetOperand(copy, 0, place.apply(array));
                        ir.insert(copy);
                        return copy;
                    });
                case LLVMLoad -> LLVMReplaceAllUsesWith(user, load(LLVMTypeOf(user), place));
                case LLVMStore -> store(LLVMGetOperand(user, 0), place);
                case LLVMICmp -> {
                    List<LLVMValueRef> sides = Values.operands(user).stream()
                            .map(ArrayChoices.this::numberOf)
                            .toList();
                    int test = LLVMGetICmpPredicate(user);
                    LLVMReplaceAllUsesWith(user, LLVMBuildICmp(ir.before(user), test, sides.get(0), sides.get(1), ""));
                }
                default -> {
                    workOnCopy(user, LLVMGetOperand(user, 1).equals(address) ? 1 : 0, place);
                    return;
                }
            }
            LLVMInstructionEraseFromParent(user);
        }

        /** Gives a {@code memset} or its like a copy of the array, as its source or its destination. */
        private void workOnCopy(LLVMValueRef call, int operand, UnaryOperator<LLVMValueRef> place) {
            LLVMTypeRef whole = LLVMGetAllocatedType(arrays.getFirst());
            LLVMTypeRef type = LLVMGetElementType(whole);
            LLVMValueRef copy = LLVMBuildAlloca(ir.before(arrays.getFirst()), whole, "");
            LLVMSetAlignment(copy, LLVMGetAlignment(arrays.getFirst()));
            for (long i = 0; i < LLVMGetArrayLength2(whole); i++) {
                LLVMValueRef index = ir.int64(i);
                UnaryOperator<LLVMValueRef> element = array -> ir.element(type, array, index);
                ir.before(call);
                LLVMBuildStore(ir.builder, load(type, element), element.apply(copy));
                if (operand == 0) {
                    ir.before(LLVMGetNextInstruction(call));
                    store(LLVMBuildLoad2(ir.builder, type, element.apply(copy), ""), element);
                }
            }
            ir.before(call);
            LLVMSetOperand(call, operand, place.apply(copy));
        }

        private LLVMValueRef load(LLVMTypeRef type, UnaryOperator<LLVMValueRef> place) {
            LLVMValueRef value = LLVMGetPoison(type);
            for (LLVMValueRef array : among) {
                value = ifChosen(array, loadFrom(type, place.apply(array)), value);
            }
            return value;
        }

        private void store(LLVMValueRef value, UnaryOperator<LLVMValueRef> place) {
            for (LLVMValueRef array : among) {
                LLVMValueRef address = place.apply(array);
                LLVMValueRef kept = ifChosen(array, value, loadFrom(LLVMTypeOf(value), address));
                LLVMSetAlignment(LLVMBuildStore(ir.builder, kept, address), 1);
            }
        }

        private LLVMValueRef loadFrom(LLVMTypeRef type, LLVMValueRef address) {
            LLVMValueRef load = LLVMBuildLoad2(ir.builder, type, address, "");
            LLVMSetAlignment(load, 1);
            return load;
        }

        private LLVMValueRef ifChosen(LLVMValueRef array, LLVMValueRef value, LLVMValueRef otherwise) {
            LLVMValueRef chosen = LLVMBuildICmp(ir.builder, LLVMIntEQ, number, numberOf(array), "");
            return LLVMBuildSelect(ir.builder, chosen, value, otherwise, "");
        }
    }
}
