package dev.kiln.llvm.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Operations that are written in terms of older ones, and that a target's definitions may replace. */
public final class Defaults {
    /** A module with checks brings its own definitions of these, so that a target of any kind can compile it. */
    private static final List<String> FAULTS = List.of("kiln.fault.claim", "kiln.fault.describe");

    private Defaults() {}

    /** Read when a kernel first needs it. */
    public static final class Among {
        public static final String IR = read("among.ll");

        private Among() {}
    }

    /** Drops the module's own definitions of what a target's text defines. */
    public static void dropOverridden(LLVMModuleRef module, String definitions) {
        for (String name : FAULTS) {
            LLVMValueRef own = LLVMGetNamedFunction(module, name);
            if (own != null && definitions.contains("@" + name + "(")) {
                LLVMValueRef declaration = LLVMAddFunction(module, "", LLVMGlobalGetValueType(own));
                LLVMReplaceAllUsesWith(own, declaration);
                LLVMDeleteFunction(own);
                Ir.setName(declaration, name);
            }
        }
    }

    /** Has the definitions that no target replaced inlined, as a target's are. */
    public static void inlineRemaining(LLVMModuleRef module) {
        for (String name : FAULTS) {
            LLVMValueRef own = LLVMGetNamedFunction(module, name);
            if (own != null && Attributes.get(own, Attributes.FUNCTION, "noinline") == null) {
                Attributes.add(own, Attributes.FUNCTION, "alwaysinline");
            }
        }
    }

    private static String read(String name) {
        try (InputStream in = Objects.requireNonNull(Defaults.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
