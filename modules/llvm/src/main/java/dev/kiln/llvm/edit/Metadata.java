package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Module flags, and lists of {@code !{ptr @function, !"key", i32 value}} annotations. */
public final class Metadata {
    private static final String FLAGS = "llvm.module.flags";

    private Metadata() {}

    /** Returns the integer annotations of each function, by the function's address. */
    public static Map<Long, Map<String, Long>> annotations(LLVMModuleRef module, String list) {
        Map<Long, Map<String, Long>> all = new HashMap<>();
        for (LLVMValueRef node : named(module, list)) {
            List<LLVMValueRef> parts = operands(node);
            for (int i = 1; i + 1 < parts.size() && !parts.getFirst().isNull(); i += 2) {
                if (isInteger(parts.get(i + 1))) {
                    all.computeIfAbsent(parts.getFirst().address(), _ -> new HashMap<>())
                            .put(string(parts.get(i)), LLVMConstIntGetZExtValue(parts.get(i + 1)));
                }
            }
        }
        return all;
    }

    public static void annotate(LLVMValueRef function, String list, String key, int value) {
        LLVMModuleRef module = LLVMGetGlobalParent(function);
        var context = LLVMGetModuleContext(module);
        try (var memory = new NativeMemory()) {
            PointerPointer<?> parts = memory.pointers(
                    LLVMValueAsMetadata(function),
                    LLVMMDStringInContext2(context, key, Ir.length(key)),
                    integer(module, value));
            LLVMAddNamedMetadataOperand(
                    module, list, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, 3)));
        }
    }

    /** Returns the integers in a function's attachment, such as {@code !reqd_work_group_size}. */
    public static List<Long> attachedIntegers(LLVMValueRef function, String kind) {
        var context = LLVMGetTypeContext(LLVMTypeOf(function));
        LLVMMetadataRef node =
                FunctionRewrite.attachments(function).get(LLVMGetMDKindIDInContext(context, kind, kind.length()));
        List<Long> values = new ArrayList<>();
        if (node != null) {
            for (LLVMValueRef part : operands(LLVMMetadataAsValue(context, node))) {
                if (isInteger(part)) {
                    values.add(LLVMConstIntGetZExtValue(part));
                }
            }
        }
        return values;
    }

    public static OptionalInt flag(LLVMModuleRef module, String key) {
        for (LLVMValueRef node : named(module, FLAGS)) {
            List<LLVMValueRef> parts = operands(node);
            if (string(parts.get(1)).equals(key) && isInteger(parts.get(2))) {
                return OptionalInt.of((int) LLVMConstIntGetSExtValue(parts.get(2)));
            }
        }
        return OptionalInt.empty();
    }

    public static void setFlag(LLVMModuleRef module, String key, int value) {
        for (LLVMValueRef node : named(module, FLAGS)) {
            if (string(operands(node).get(1)).equals(key)) {
                LLVMReplaceMDNodeOperandWith(node, 2, integer(module, value));
                return;
            }
        }
        LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorOverride, key, Ir.length(key), integer(module, value));
    }

    private static LLVMMetadataRef integer(LLVMModuleRef module, int value) {
        return LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(LLVMGetModuleContext(module)), value, 1));
    }

    private static boolean isInteger(LLVMValueRef value) {
        return !value.isNull() && LLVMIsAConstantInt(value) != null;
    }

    /** Returns the text of a string node, or "". */
    public static String string(LLVMValueRef value) {
        int[] length = new int[1];
        return value.isNull() ? "" : Ir.string(LLVMGetMDString(value, length), length[0]);
    }

    private static List<LLVMValueRef> named(LLVMModuleRef module, String name) {
        int count = LLVMGetNamedMetadataNumOperands(module, name);
        try (var memory = new NativeMemory()) {
            PointerPointer<?> slots = memory.slots(count);
            LLVMGetNamedMetadataOperands(module, name, slots);
            return values(slots, count);
        }
    }

    /** Returns a node's operands, which may be null references. */
    public static List<LLVMValueRef> operands(LLVMValueRef node) {
        int count = LLVMGetMDNodeNumOperands(node);
        try (var memory = new NativeMemory()) {
            PointerPointer<?> slots = memory.slots(count);
            LLVMGetMDNodeOperands(node, slots);
            return values(slots, count);
        }
    }

    /** A null operand becomes a reference whose {@code isNull()} is true. */
    private static List<LLVMValueRef> values(PointerPointer<?> slots, int count) {
        List<LLVMValueRef> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Pointer value = slots.get(i);
            values.add(new LLVMValueRef(value));
        }
        return values;
    }
}
