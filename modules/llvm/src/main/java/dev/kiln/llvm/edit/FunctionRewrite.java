package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Gives a kernel other parameters. A function's type is fixed, so the body moves to a new function. */
public final class FunctionRewrite {
    private final LLVMValueRef old;
    private final List<LLVMTypeRef> types = new ArrayList<>();
    private final List<Integer> origins = new ArrayList<>();
    private final BitSet bare = new BitSet();

    public FunctionRewrite(LLVMValueRef old) {
        this.old = old;
    }

    /** Adds a parameter that stands for an old one, and takes its attributes. */
    public void add(int origin, LLVMTypeRef type) {
        origins.add(origin);
        types.add(type);
    }

    /** Adds a parameter that stands for an old one whose attributes do not suit its type. */
    public void addWithoutAttributes(int origin, LLVMTypeRef type) {
        bare.set(types.size());
        add(origin, type);
    }

    /** Adds a parameter that stands for no old one. */
    public void addNew(LLVMTypeRef type) {
        addWithoutAttributes(-1, type);
    }

    public void keep(int origin) {
        add(origin, LLVMTypeOf(LLVMGetParam(old, origin)));
    }

    /** Moves the body. Parameters whose type stayed are connected; the caller replaces the uses of the others. */
    public LLVMValueRef moveBody() {
        var type = Ir.functionType(LLVMGetReturnType(LLVMGlobalGetValueType(old)), types);
        LLVMValueRef fresh = LLVMAddFunction(LLVMGetGlobalParent(old), "", type);
        LLVMSetLinkage(fresh, LLVMGetLinkage(old));
        LLVMSetVisibility(fresh, LLVMGetVisibility(old));
        LLVMSetFunctionCallConv(fresh, LLVMGetFunctionCallConv(old));
        Attributes.copy(old, Attributes.FUNCTION, fresh, Attributes.FUNCTION);
        for (var attachment : attachments(old).entrySet()) {
            LLVMGlobalSetMetadata(fresh, attachment.getKey(), attachment.getValue());
        }
        LLVMGlobalClearMetadata(old);
        for (var block = LLVMGetFirstBasicBlock(old); block != null; block = LLVMGetFirstBasicBlock(old)) {
            LLVMRemoveBasicBlockFromParent(block);
            LLVMAppendExistingBasicBlock(fresh, block);
        }
        for (int i = 0; i < types.size(); i++) {
            if (origins.get(i) < 0) {
                continue;
            }
            LLVMValueRef before = LLVMGetParam(old, origins.get(i));
            if (!bare.get(i)) {
                Attributes.copy(old, origins.get(i) + 1, fresh, i + 1);
            }
            Ir.setName(LLVMGetParam(fresh, i), Ir.name(before));
            if (Ir.same(LLVMTypeOf(before), types.get(i))) {
                LLVMReplaceAllUsesWith(before, LLVMGetParam(fresh, i));
            }
        }
        return fresh;
    }

    /** Hands the old function's name and annotations to the new one, and deletes it. */
    public void finish(LLVMValueRef fresh) {
        String name = Ir.name(old);
        LLVMReplaceAllUsesWith(old, fresh);
        LLVMDeleteFunction(old);
        Ir.setName(fresh, name);
    }

    /** Returns the metadata of a function or a variable, by kind. */
    public static Map<Integer, LLVMMetadataRef> attachments(LLVMValueRef function) {
        Map<Integer, LLVMMetadataRef> all = new LinkedHashMap<>();
        try (var memory = new NativeMemory()) {
            var count = new SizeTPointer(memory.allocate(Long.BYTES));
            var entries = LLVMGlobalCopyAllMetadata(function, count);
            for (int i = 0; i < count.get(); i++) {
                all.put(LLVMValueMetadataEntriesGetKind(entries, i), LLVMValueMetadataEntriesGetMetadata(entries, i));
            }
            LLVMDisposeValueMetadataEntries(entries);
        }
        return all;
    }
}
