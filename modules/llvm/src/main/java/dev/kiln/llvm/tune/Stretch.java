package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Instructions that run one after the other, unless a branch among them leaves. It can be given a second version with
 * no branches, and a test at its start that chooses between the two.
 */
final class Stretch {
    private final Editor ir;
    private final LinkedHashSet<LLVMValueRef> members = new LinkedHashSet<>();

    /** The members that cannot be computed at the start. */
    private final Set<LLVMValueRef> late = new HashSet<>();

    Stretch(Editor ir) {
        this.ir = ir;
    }

    /** Other calls may be of what threads must reach together, and so not on two paths. */
    static boolean mayHold(LLVMValueRef instruction) {
        return Code.is(instruction, LLVMCall)
                ? Values.isSpeculatable(instruction)
                        || Code.calleeName(instruction).equals("llvm.assume")
                : !Code.is(instruction, LLVMPHI) && !Code.is(instruction, LLVMAlloca);
    }

    void add(LLVMValueRef instruction) {
        members.add(instruction);
        boolean early = Values.isSpeculatable(instruction);
        for (int i = 0; early && i < LLVMGetNumOperands(instruction); i++) {
            early = isKnownAtStart(LLVMGetOperand(instruction, i));
        }
        if (!early) {
            late.add(instruction);
        }
    }

    /** Drops the members after this one. */
    void endAt(LLVMValueRef last) {
        while (!members.getLast().equals(last)) {
            members.removeLast();
        }
    }

    boolean isKnownAtStart(LLVMValueRef value) {
        return !late.contains(value);
    }

    /** Moves a value that is known at the start to there, and leaves the builder there. */
    LLVMValueRef hoist(LLVMValueRef value) {
        ir.before(members.getFirst());
        if (members.remove(value)) {
            for (LLVMValueRef operand : Values.operands(value)) {
                hoist(operand);
            }
            ir.move(value);
        }
        return value;
    }

    /**
     * Adds the second version, which runs unless a rare flag is set. The function then needs {@code mem2reg}.
     *
     * @param next the block where both go on, which has no phis
     * @return the members' copies
     */
    Map<LLVMValueRef, LLVMValueRef> copyUnless(LLVMValueRef flag, LLVMBasicBlockRef next) {
        LLVMBasicBlockRef second = LLVMInsertBasicBlockInContext(ir.context, next, "");
        LLVMBasicBlockRef first = ir.splitAt(members.getFirst());
        markRare(LLVMBuildCondBr(ir.builder, flag, first, second));
        LLVMPositionBuilderAtEnd(ir.builder, second);
        Map<LLVMValueRef, LLVMValueRef> copies = new LinkedHashMap<>();
        Set<LLVMBasicBlockRef> blocks = new HashSet<>();
        for (LLVMValueRef member : members) {
            blocks.add(LLVMGetInstructionParent(member));
            if (!Code.is(member, LLVMBr)) {
                LLVMValueRef copy = LLVMInstructionClone(member);
                for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
                    LLVMValueRef operand = LLVMGetOperand(copy, i);
                    LLVMSetOperand(copy, i, copies.getOrDefault(operand, operand));
                }
                ir.insert(copy);
                copies.put(member, copy);
            }
        }
        LLVMBuildBr(ir.builder, next);
        for (var copy : copies.entrySet()) {
            merge(copy.getKey(), copy.getValue(), blocks);
        }
        return copies;
    }

    /** Has what uses a member from outside its blocks read a variable that both versions assign. */
    private void merge(LLVMValueRef member, LLVMValueRef copy, Set<LLVMBasicBlockRef> blocks) {
        LLVMTypeRef type = LLVMTypeOf(member);
        LLVMValueRef variable = null;
        for (LLVMValueRef user : new LinkedHashSet<>(Ir.users(member))) {
            for (int i = 0; i < LLVMGetNumOperands(user); i++) {
                LLVMValueRef place =
                        Code.is(user, LLVMPHI) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)) : user;
                if (LLVMGetOperand(user, i).equals(member) && !blocks.contains(LLVMGetInstructionParent(place))) {
                    if (variable == null) {
                        variable = ir.variable(Ir.parent(member), type);
                        LLVMBuildStore(ir.before(LLVMGetNextInstruction(member)), member, variable);
                        LLVMBuildStore(ir.before(LLVMGetNextInstruction(copy)), copy, variable);
                    }
                    LLVMSetOperand(user, i, LLVMBuildLoad2(ir.before(place), type, variable, ""));
                }
            }
        }
    }

    private void markRare(LLVMValueRef branch) {
        String name = "branch_weights";
        try (var memory = new NativeMemory()) {
            var parts = memory.pointers(
                    LLVMMDStringInContext2(ir.context, name, name.length()),
                    LLVMValueAsMetadata(ir.int32(1)),
                    LLVMValueAsMetadata(ir.int32(1 << 20)));
            LLVMSetMetadata(
                    branch, weights(ir), LLVMMetadataAsValue(ir.context, LLVMMDNodeInContext2(ir.context, parts, 3)));
        }
    }

    /** Returns the kind of the metadata that says how often a branch goes each way. */
    static int weights(Editor ir) {
        return LLVMGetMDKindIDInContext(ir.context, "prof", "prof".length());
    }
}
