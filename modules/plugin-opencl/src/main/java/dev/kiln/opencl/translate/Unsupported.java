package dev.kiln.opencl.translate;

import static org.bytedeco.llvm.global.LLVM.LLVMPrintValueToString;

import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Something that SPIR-V for OpenCL cannot say. The message goes on from the name of what has it, and gives a remedy. */
final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(String what, String remedy) {
        super(what + ", which target spirv cannot compile. " + remedy);
    }

    static Unsupported of(LLVMValueRef value) {
        return new Unsupported("'" + Types.text(LLVMPrintValueToString(value)) + "'", "Do without it");
    }
}
