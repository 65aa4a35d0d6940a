package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/** Defines the portable operations and the vendors' intrinsics and library functions that a module calls. */
final class Builtins {
    /** Waits for the block's live threads. */
    static final String BARRIER = "kiln.host.barrier";
    /** Waits for the lanes that are on the same path. */
    static final String MEET = "kiln.host.meet";
    /** Ends the launch. */
    static final String STOP = "kiln.host.stop";

    private static final IrLibrary LIBRARY = new IrLibrary("portable.ll", "nvvm.ll", "amdgcn.ll", "math.ll");
    private static final Set<String> C_LIBRARY = Set.of("vprintf", "malloc", "free", "__assertfail");
    private static final Set<String> TRAPS = Set.of("llvm.trap", "llvm.debugtrap", "llvm.ubsantrap");

    private Builtins() {}

    /** Returns the name in our library of a function that a module may leave undefined, or null if there is none. */
    static @Nullable String definitionOf(String name) {
        for (String candidate : candidates(name)) {
            if (LIBRARY.defines(candidate)) {
                return candidate;
            }
        }
        return null;
    }

    private static List<String> candidates(String name) {
        if (C_LIBRARY.contains(name)) {
            return List.of("c." + name);
        } else if (name.startsWith("llvm.nvvm.") || name.startsWith("llvm.amdgcn.") || TRAPS.contains(name)) {
            return List.of("intrinsic" + name.substring("llvm".length()));
        } else if (name.startsWith("__nv_")) {
            String base = name.substring("__nv_".length()).replace("fast_", "");
            String single = base.endsWith("f") ? base.substring(0, base.length() - 1) : "";
            return List.of(name, "math." + base + ".f64", "math." + single + ".f32");
        } else if (name.startsWith("__ocml_")) {
            String base = name.substring("__ocml_".length()).replace("native_", "");
            return List.of(name, "math." + base.replace('_', '.'));
        }
        boolean portable = name.startsWith("kiln.") && !name.startsWith("kiln.host.");
        return portable || name.startsWith("__ockl_") ? List.of(name) : List.of();
    }

    /** Returns the text that was linked, as it was before the constants were filled in. */
    static String link(Editor ir, Map<String, String> constants) {
        Map<String, String> written = new LinkedHashMap<>();
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            String name = Ir.name(function);
            String definition = Ir.isDefined(function) ? null : definitionOf(name);
            if (!Ir.isDefined(function) && !Ir.isUsed(function)) {
                LLVMDeleteFunction(function);
            } else if (definition != null) {
                written.put(definition, name);
                redirect(ir, function, definition);
            }
        }
        String text = LIBRARY.module("", new ArrayList<>(written.keySet()));
        ir.link(IrLibrary.fill(text, constants));
        for (var builtin : written.entrySet()) {
            checkCalls(ir, LLVMGetNamedFunction(ir.module, builtin.getKey()), builtin.getValue());
        }
        return text;
    }

    private static void redirect(Editor ir, LLVMValueRef declaration, String definition) {
        LLVMValueRef same = LLVMGetNamedFunction(ir.module, definition);
        if (same == null) {
            same = LLVMAddFunction(ir.module, definition, LLVMGlobalGetValueType(declaration));
        }
        if (!same.equals(declaration)) {
            LLVMReplaceAllUsesWith(declaration, same);
            LLVMDeleteFunction(declaration);
        }
    }

    /** LLVM accepts a call with the wrong types, and then takes it for unreachable. */
    private static void checkCalls(Editor ir, LLVMValueRef builtin, String name) {
        LLVMTypeRef type = LLVMGlobalGetValueType(builtin);
        for (LLVMValueRef user : Ir.calls(builtin)) {
            if (!type.equals(LLVMGetCalledFunctionType(user))) {

                throw ir.error(Preparation.sourceName(Ir.parent(user)) + " calls " + name
                        + " with the wrong types; declare it as " + Ir.text(type));
            }
        }
    }
}
