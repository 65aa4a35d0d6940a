package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.target.portable.IrAttributes;
import java.util.List;

/** The attributes of portable IR, which an {@code llvm.func} passes through to LLVM's function. */
final class KernelAttributes {
    private static final String PASSTHROUGH = "passthrough";
    private static final String AMD_KERNEL = "rocdl.kernel";

    private KernelAttributes() {}

    static boolean isKernel(Operation function) {
        return function.has("gpu.kernel") || function.has(AMD_KERNEL);
    }

    static void mark(Operation kernel, String name) {
        // For this attribute mlir-translate would limit blocks to 256 threads, on one vendor alone.
        kernel.remove(AMD_KERNEL);
        add(kernel, '"' + IrAttributes.KERNEL + '"');
        add(kernel, pair(IrAttributes.NAME, name));
    }

    static void setSignature(Operation kernel, String signature) {
        add(kernel, pair(IrAttributes.SIGNATURE, signature));
    }

    private static String pair(String key, String value) {
        return "[\"" + key + "\", \"" + value + "\"]";
    }

    private static void add(Operation kernel, String attribute) {
        List<String> attributes = kernel.array(PASSTHROUGH);
        attributes.addFirst(attribute);
        kernel.setArray(PASSTHROUGH, attributes);
    }
}
