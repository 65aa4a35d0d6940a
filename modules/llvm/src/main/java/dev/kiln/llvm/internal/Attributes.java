package dev.kiln.llvm.internal;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** A function's attributes. An index is {@link #FUNCTION}, or a parameter's position counted from 1. */
public final class Attributes {
    public static final int FUNCTION = -1;

    /** LLVM compares a name with each that it knows. */
    private static final Map<String, Integer> KINDS = new ConcurrentHashMap<>();

    private Attributes() {}

    public static int kind(String name) {
        Integer kind = KINDS.get(name);
        if (kind == null) {
            kind = LLVMGetEnumAttributeKindForName(name, name.length());
            KINDS.put(name, kind);
        }
        return kind;
    }

    /** Returns a built-in attribute such as {@code byval}. */
    public static @Nullable LLVMAttributeRef get(LLVMValueRef function, int index, String name) {
        return LLVMGetEnumAttributeAtIndex(function, index, kind(name));
    }

    public static void add(LLVMValueRef function, int index, String name) {
        LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context(function), kind(name), 0));
    }

    public static void remove(LLVMValueRef function, int index, String name) {
        LLVMRemoveEnumAttributeAtIndex(function, index, kind(name));
    }

    public static @Nullable String getString(LLVMValueRef function, String key) {
        return getString(function, FUNCTION, key);
    }

    public static @Nullable String getString(LLVMValueRef function, int index, String key) {
        LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, index, key, Ir.length(key));
        return attribute == null ? null : value(attribute);
    }

    public static void setString(LLVMValueRef function, String key, String value) {
        setString(function, FUNCTION, key, value);
    }

    public static void setString(LLVMValueRef function, int index, String key, String value) {
        var attribute = LLVMCreateStringAttribute(context(function), key, Ir.length(key), value, Ir.length(value));
        LLVMAddAttributeAtIndex(function, index, attribute);
    }

    public static void removeString(LLVMValueRef function, String key) {
        LLVMRemoveStringAttributeAtIndex(function, FUNCTION, key, Ir.length(key));
    }

    public static Map<String, String> strings(LLVMValueRef function) {
        Map<String, String> strings = new TreeMap<>();
        for (LLVMAttributeRef attribute : all(function, FUNCTION)) {
            if (LLVMIsStringAttribute(attribute) != 0) {
                int[] length = new int[1];
                strings.put(Ir.string(LLVMGetStringAttributeKind(attribute, length), length[0]), value(attribute));
            }
        }
        return strings;
    }

    public static void copy(LLVMValueRef from, int fromIndex, LLVMValueRef to, int toIndex) {
        for (LLVMAttributeRef attribute : all(from, fromIndex)) {
            LLVMAddAttributeAtIndex(to, toIndex, attribute);
        }
    }

    private static List<LLVMAttributeRef> all(LLVMValueRef function, int index) {
        int count = LLVMGetAttributeCountAtIndex(function, index);
        List<LLVMAttributeRef> all = new ArrayList<>();
        try (var memory = new NativeMemory()) {
            PointerPointer<?> slots = memory.slots(count);
            LLVMGetAttributesAtIndex(function, index, slots);
            for (int i = 0; i < count; i++) {
                all.add(new LLVMAttributeRef(slots.get(i)));
            }
        }
        return all;
    }

    private static String value(LLVMAttributeRef attribute) {
        int[] length = new int[1];
        return Ir.string(LLVMGetStringAttributeValue(attribute, length), length[0]);
    }

    private static LLVMContextRef context(LLVMValueRef value) {
        return LLVMGetTypeContext(LLVMTypeOf(value));
    }
}
