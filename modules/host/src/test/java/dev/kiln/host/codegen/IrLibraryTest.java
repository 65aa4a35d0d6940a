package dev.kiln.host.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;
import org.junit.jupiter.api.Test;

class IrLibraryTest {
    private static final String[] FILES = {"portable.ll", "nvvm.ll", "amdgcn.ll", "math.ll"};

    @Test
    void everyDefinitionIsValidAndHasTheTypeOfItsIntrinsic() {
        List<String> names = new ArrayList<>();
        for (String file : FILES) {
            names.addAll(IrLibrary.names(file));
        }
        assertThat(names).hasSizeGreaterThan(500);
        String text = new IrLibrary(FILES).module("", names).replaceAll("\\$\\{\\w+}", "32");
        assertThat(LlvmThread.call("builtins", () -> faults(text))).isEmpty();
    }

    private static List<String> faults(String text) {
        try (var context = new LlvmContext("builtins");
                var memory = new NativeMemory()) {
            var module = new LLVMModuleRef();
            var error = memory.slots(1);
            if (LLVMParseIRInContext(context.ref(), Ir.buffer(text.getBytes(UTF_8), "builtins"), module, error) != 0
                    || LLVMVerifyModule(module, LLVMReturnStatusAction, error) != 0) {
                return List.of(Ir.message(error));
            }
            List<String> faults = new ArrayList<>();
            for (LLVMValueRef function : Ir.functions(module)) {
                LLVMTypeRef type = LLVMGlobalGetValueType(function);
                String name = Ir.name(function).replace("intrinsic.", "llvm.");
                int id = LLVMLookupIntrinsicID(name, name.length());
                boolean differs = id != 0
                        && LLVMIntrinsicIsOverloaded(id) == 0
                        && !type.equals(LLVMIntrinsicGetType(context.ref(), id, memory.slots(0), 0));
                if (differs || Ir.calls(function).stream().anyMatch(c -> !type.equals(LLVMGetCalledFunctionType(c)))) {
                    faults.add(name);
                }
            }
            return faults;
        }
    }
}
