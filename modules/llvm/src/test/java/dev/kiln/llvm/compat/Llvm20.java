package dev.kiln.llvm.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.llvm.internal.Llvm;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.global.LLVM;

/** LLVM's own parser and verifier, as the judge of a translation. */
final class Llvm20 {
    private Llvm20() {}

    /** Translates the text, and returns it as LLVM 20 prints it. Every intrinsic must be one that LLVM 20 knows. */
    static String read(String newer) {
        Llvm.load();
        byte[] text = NewerIr.translate(newer, "k.ll").getBytes(UTF_8);
        var context = LLVM.LLVMContextCreate();
        try (var bytes = new BytePointer(text);
                var name = new BytePointer("k.ll")) {
            var buffer = LLVM.LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, text.length, name);
            var module = new LLVMModuleRef();
            var message = new BytePointer();
            assertThat(LLVM.LLVMParseIRInContext(context, buffer, module, message))
                    .as(message::getString)
                    .isZero();
            assertThat(LLVM.LLVMVerifyModule(module, LLVM.LLVMReturnStatusAction, message))
                    .as(message::getString)
                    .isZero();
            for (var f = LLVM.LLVMGetFirstFunction(module); f != null; f = LLVM.LLVMGetNextFunction(f)) {
                String function = LLVM.LLVMGetValueName(f).getString();
                assertThat(LLVM.LLVMGetIntrinsicID(f) != 0).as(function).isEqualTo(function.startsWith("llvm."));
            }
            return LLVM.LLVMPrintModuleToString(module).getString();
        } finally {
            LLVM.LLVMContextDispose(context);
        }
    }
}
