package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.target.KernelSignature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Moves a kernel's plain pointers to the global address space, for back ends that cannot cast between the two. */
public final class GlobalPointers {
    private final Editor ir;
    private final LLVMBuilderRef builder;
    private final LLVMTypeRef global;
    /** Each plain pointer and its twin in the global space. JavaCPP's references are equal when their addresses are. */
    private final Map<LLVMValueRef, LLVMValueRef> twins = new LinkedHashMap<>();

    private GlobalPointers(Editor ir, int space) {
        this.ir = ir;
        builder = ir.builder;
        global = LLVMPointerTypeInContext(ir.context, space);
    }

    public static void move(Editor ir, List<KernelSignature> kernels, int space) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            Attributes.remove(function, Attributes.FUNCTION, "optnone");
            if (!Symbols.isKernel(function)) {
                Attributes.remove(function, Attributes.FUNCTION, "noinline");
                Attributes.add(function, Attributes.FUNCTION, "alwaysinline");
            }
        }
        ir.run("always-inline,function(sroa,instcombine<no-verify-fixpoint>,adce)");
        for (KernelSignature kernel : kernels) {
            new GlobalPointers(ir, space).move(LLVMGetNamedFunction(ir.module, kernel.symbol()));
        }
    }

    private void move(LLVMValueRef kernel) {
        var rewrite = new FunctionRewrite(kernel);
        List<Integer> plain = new ArrayList<>();
        for (int i = 0, count = LLVMCountParams(kernel); i < count; i++) {
            LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));
            if (LLVMGetTypeKind(type) == LLVMPointerTypeKind
                    && LLVMGetPointerAddressSpace(type) == 0
                    && Attributes.get(kernel, i + 1, "byval") == null) {
                plain.add(i);
                rewrite.add(i, global);
            } else {
                rewrite.keep(i);
            }
        }
        LLVMValueRef fresh = rewrite.moveBody();
        for (int i : plain) {
            twins.put(LLVMGetParam(kernel, i), LLVMGetParam(fresh, i));
        }
        makeTwins();
        String fault = connect();
        for (LLVMValueRef old : twins.keySet()) {
            LLVMReplaceAllUsesWith(old, LLVMGetPoison(LLVMTypeOf(old)));
        }
        for (LLVMValueRef old : twins.keySet()) {
            if (LLVMIsAInstruction(old) != null) {
                LLVMInstructionEraseFromParent(old);
            }
        }
        rewrite.finish(fresh);
        if (!fault.isEmpty()) {
            throw ir.error("kernel " + Ir.name(fresh) + " uses a pointer parameter in '" + fault
                    + "', where this target cannot follow it. Only index, load, store and compare through it");
        }
    }

    /** Gives each pointer that derives from a parameter a twin, whose pointer operands are filled in later. */
    private void makeTwins() {
        Deque<LLVMValueRef> work = new ArrayDeque<>(twins.keySet());
        LLVMValueRef pending = LLVMGetPoison(global);
        while (!work.isEmpty()) {
            LLVMValueRef pointer = work.pop();
            for (LLVMValueRef user : Ir.users(pointer)) {
                if (twins.containsKey(user) || LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMPointerTypeKind) {
                    continue;
                }
                LLVMPositionBuilderBefore(builder, user);
                LLVMValueRef known = twinOf(pointer);
                LLVMValueRef twin = switch (LLVMGetInstructionOpcode(user)) {
                    case LLVMGetElementPtr -> offset(user, known);
                    case LLVMPHI -> LLVMBuildPhi(builder, global, "");
                    case LLVMSelect -> LLVMBuildSelect(builder, LLVMGetOperand(user, 0), known, pending, "");
                    default -> user;
                };
                if (!Ir.same(twin, user)) {
                    twins.put(user, twin);
                    work.add(user);
                }
            }
        }
    }

    private LLVMValueRef offset(LLVMValueRef old, LLVMValueRef base) {
        List<LLVMValueRef> indices = new ArrayList<>();
        for (int i = 1; i < LLVMGetNumOperands(old); i++) {
            indices.add(LLVMGetOperand(old, i));
        }
        try (var memory = new NativeMemory()) {
            return LLVMBuildGEP2(
                    builder, LLVMGetGEPSourceElementType(old), base, memory.pointers(indices), indices.size(), "");
        }
    }

    /** Points every user at the twins. Returns an instruction for which that cannot be done, or "". */
    private String connect() {
        String fault = "";
        for (LLVMValueRef old : twins.keySet()) {
            boolean done = LLVMIsAInstruction(old) == null || connectOperands(old, twinOf(old));
            fault = done ? fault : show(old);
            for (LLVMValueRef user : Ir.users(old)) {
                if (!twins.containsKey(user) && !redirect(user, old)) {
                    fault = show(user);
                }
            }
        }
        return fault;
    }

    private boolean connectOperands(LLVMValueRef old, LLVMValueRef twin) {
        int opcode = LLVMGetInstructionOpcode(old);
        boolean complete = true;
        for (int i = opcode == LLVMSelect ? 1 : 0; opcode != LLVMGetElementPtr && i < LLVMGetNumOperands(old); i++) {
            LLVMValueRef operand = LLVMGetOperand(old, i);
            complete &= canMove(operand);
            if (opcode == LLVMSelect) {
                LLVMSetOperand(twin, i, twinOf(operand));
            } else {
                try (var memory = new NativeMemory()) {
                    LLVMAddIncoming(
                            twin, memory.pointers(twinOf(operand)), memory.pointers(LLVMGetIncomingBlock(old, i)), 1);
                }
            }
        }
        return complete;
    }

    private boolean redirect(LLVMValueRef user, LLVMValueRef old) {
        int opcode = LLVMGetInstructionOpcode(user);
        if (opcode == LLVMICmp) {
            LLVMValueRef left = LLVMGetOperand(user, 0);
            LLVMValueRef right = LLVMGetOperand(user, 1);
            if (Ir.same(LLVMTypeOf(left), global)) {
                return true;
            }
            LLVMSetOperand(user, 0, twinOf(left));
            LLVMSetOperand(user, 1, twinOf(right));
            return canMove(left) && canMove(right);
        }
        int address = switch (opcode) {
            case LLVMLoad, LLVMAtomicRMW, LLVMAtomicCmpXchg, LLVMPtrToInt -> 0;
            case LLVMStore -> 1;
            default -> -1;
        };
        if (address < 0 || !Ir.same(LLVMGetOperand(user, address), old)) {
            return false;
        }
        LLVMSetOperand(user, address, twinOf(old));
        return true;
    }

    private boolean canMove(LLVMValueRef pointer) {
        return twins.containsKey(pointer) || LLVMIsNull(pointer) != 0 || LLVMIsUndef(pointer) != 0;
    }

    private LLVMValueRef twinOf(LLVMValueRef pointer) {
        return twins.getOrDefault(pointer, LLVMConstNull(global));
    }

    private static String show(LLVMValueRef instruction) {
        return Ir.message(LLVMPrintValueToString(instruction)).strip();
    }
}
