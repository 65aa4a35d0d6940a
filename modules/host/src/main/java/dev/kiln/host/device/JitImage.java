package dev.kiln.host.device;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.Map;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/**
 * An object file that ORC has linked. Each has a JIT of its own: the C API cannot remove a library from a shared one, and
 * disposing of the JIT frees all that it tracks.
 */
final class JitImage implements Image {
    private static final int SYMBOL_PAIR_BYTES = 24;

    private final LLVMOrcLLJITRef jit = new LLVMOrcLLJITRef();

    private JitImage() {
        check(LLVMOrcCreateLLJIT(jit, null));
    }

    static Image load(byte[] object, Map<String, Long> imports, Set<String> exports) {
        return LlvmThread.call("the host's object", () -> {
            var image = new JitImage();
            try {
                image.link(object, imports, exports);
                return image;
            } catch (RuntimeException e) {
                image.close();
                throw e;
            }
        });
    }

    private void link(byte[] object, Map<String, Long> imports, Set<String> exports) {
        LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit);
        try (var memory = new NativeMemory()) {
            var pairs = new LLVMOrcCSymbolMapPair(memory.allocate((long) SYMBOL_PAIR_BYTES * imports.size()));
            int count = 0;
            for (var symbol : imports.entrySet()) {
                pairs.position(count++).Name(LLVMOrcLLJITMangleAndIntern(jit, symbol.getKey()));
                pairs.Sym().Address(symbol.getValue()).Flags().GenericFlags((byte) LLVMJITSymbolGenericFlagsExported);
            }
            check(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(pairs.position(0), count)));
        }
        check(LLVMOrcLLJITAddObjectFile(jit, library, Ir.buffer(object, "kernels")));
        // The first lookup does the linking, which belongs on this thread.
        if (!exports.isEmpty()) {
            address(exports.iterator().next());
        }
    }

    @Override
    public long address(String symbol) {
        try (var memory = new NativeMemory()) {
            long[] address = new long[1];
            check(LLVMOrcLLJITLookup(jit, address, memory.string(symbol)));
            return address[0];
        }
    }

    private static void check(@Nullable LLVMErrorRef error) {
        if (error != null) {
            BytePointer message = LLVMGetErrorMessage(error);
            String text = message.getString();
            LLVMDisposeErrorMessage(message);
            throw Image.failure(text);
        }
    }

    @Override
    public void close() {
        check(LLVMOrcDisposeLLJIT(jit));
    }
}
