package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Replaces shared variables by addresses that a function computes, inside constants too. */
public final class VariableUses {
    private final Editor ir;
    private final List<LLVMValueRef> variables;
    private final UnaryOperator<String> sourceName;

    /** The variables, and every constant that is built from one. */
    private final Set<LLVMValueRef> addresses = new LinkedHashSet<>();

    public VariableUses(Editor ir, List<LLVMValueRef> variables) {
        this(ir, variables, UnaryOperator.identity());
    }

    /** @param sourceName gives the name that the user knows a symbol by */
    public VariableUses(Editor ir, List<LLVMValueRef> variables, UnaryOperator<String> sourceName) {
        this.ir = ir;
        this.variables = variables;
        this.sourceName = sourceName;
        for (LLVMValueRef variable : variables) {
            collect(variable, variable);
        }
    }

    private void collect(LLVMValueRef constant, LLVMValueRef variable) {
        if (addresses.add(constant)) {
            for (LLVMValueRef user : Ir.users(constant)) {
                if (LLVMIsAGlobalValue(user) != null) {
                    throw ir.error("the address of the shared variable " + sourceName.apply(Ir.name(variable))
                            + " differs from block to block, so the global " + sourceName.apply(Ir.name(user))
                            + " cannot hold it");
                } else if (LLVMIsAConstant(user) != null) {
                    collect(user, variable);
                }
            }
        }
    }

    /** Returns the functions that use one of the variables. */
    public Set<LLVMValueRef> functions() {
        Set<LLVMValueRef> functions = new LinkedHashSet<>();
        for (LLVMValueRef address : addresses) {
            for (LLVMValueRef user : Ir.users(address)) {
                if (LLVMIsAInstruction(user) != null) {
                    functions.add(Ir.parent(user));
                }
            }
        }
        return functions;
    }

    /** Rewrites a function's instructions. What stands for a variable is built before the first of them. */
    public void replace(List<LLVMValueRef> instructions, UnaryOperator<LLVMValueRef> addressOf) {
        ir.before(instructions.getFirst());
        Map<LLVMValueRef, LLVMValueRef> computed = new HashMap<>();
        for (LLVMValueRef instruction : instructions) {
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (addresses.contains(operand)) {
                    LLVMSetOperand(instruction, i, compute(operand, addressOf, computed));
                }
            }
        }
    }

    public void deleteVariables() {
        for (LLVMValueRef variable : variables) {
            LLVMReplaceAllUsesWith(variable, LLVMGetPoison(LLVMTypeOf(variable)));
            LLVMDeleteGlobal(variable);
        }
    }

    /** Builds a constant again from instructions. */
    private LLVMValueRef compute(
            LLVMValueRef constant, UnaryOperator<LLVMValueRef> addressOf, Map<LLVMValueRef, LLVMValueRef> computed) {
        LLVMValueRef value = addresses.contains(constant) ? computed.get(constant) : constant;
        if (value != null) {
            return value;
        }
        if (LLVMIsAGlobalVariable(constant) != null) {
            value = ir.cast(addressOf.apply(constant), LLVMTypeOf(constant));
        } else {
            List<LLVMValueRef> operands = new ArrayList<>();
            for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
                operands.add(compute(LLVMGetOperand(constant, i), addressOf, computed));
            }
            value = LLVMIsAConstantExpr(constant) == null
                    ? aggregate(constant, operands)
                    : expression(constant, operands);
        }
        computed.put(constant, value);
        return value;
    }

    private LLVMValueRef aggregate(LLVMValueRef constant, List<LLVMValueRef> elements) {
        LLVMValueRef value = LLVMGetPoison(LLVMTypeOf(constant));
        for (int i = 0; i < elements.size(); i++) {
            value = LLVMIsAConstantVector(constant) == null
                    ? LLVMBuildInsertValue(ir.builder, value, elements.get(i), i, "")
                    : LLVMBuildInsertElement(ir.builder, value, elements.get(i), ir.int32(i), "");
        }
        return value;
    }

    private LLVMValueRef expression(LLVMValueRef constant, List<LLVMValueRef> operands) {
        int opcode = LLVMGetConstOpcode(constant);
        LLVMValueRef first = operands.getFirst();
        return switch (opcode) {
            case LLVMGetElementPtr -> {
                try (var memory = new NativeMemory()) {
                    var indices = memory.pointers(operands.subList(1, operands.size()));
                    LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
                    yield LLVMBuildGEP2(ir.builder, type, first, indices, operands.size() - 1, "");
                }
            }
            case LLVMAdd, LLVMSub, LLVMMul, LLVMXor -> LLVMBuildBinOp(ir.builder, opcode, first, operands.get(1), "");
            case LLVMTrunc, LLVMPtrToInt, LLVMIntToPtr, LLVMBitCast, LLVMAddrSpaceCast ->
                LLVMBuildCast(ir.builder, opcode, first, LLVMTypeOf(constant), "");
            default ->
                throw ir.error("this target cannot compute a vector constant from the address of a shared"
                        + " variable; use instructions instead");
        };
    }
}
