package dev.kiln.host.device;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.HostAbi;
import dev.kiln.host.Imports;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.elf.ElfFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/**
 * An object file that ORC has linked into this process. Each has a JIT of its own: the C API cannot remove a library from
 * a shared one, and disposing of the JIT frees all that it tracks.
 */
final class JitModule implements AutoCloseable {
    private static final int SYMBOL_PAIR_BYTES = 24;
    private static final int GLOBAL_BINDING = 1;

    private final LLVMOrcLLJITRef jit = new LLVMOrcLLJITRef();
    private final Map<String, Long> exportedSizes = new HashMap<>();
    /** Owns the stub through which the code prints. */
    private final Arena upcalls = Arena.ofAuto();

    private JitModule() {
        check(LLVMOrcCreateLLJIT(jit, null));
    }

    static JitModule load(GpuObject object) {
        return LlvmThread.call("the host's object", () -> {
            var module = new JitModule();
            try {
                module.link(object);
                return module;
            } catch (RuntimeException e) {
                module.close();
                throw e;
            }
        });
    }

    private void link(GpuObject object) {
        byte[] bytes = object.bytes();
        var elf = ElfFile.parse(bytes, "the host's object");
        for (ElfFile.Symbol symbol : elf.symbols(ElfFile.SYMBOL_TABLE)) {
            if (symbol.section() != 0 && (symbol.info() >> 4) == GLOBAL_BINDING) {
                exportedSizes.put(symbol.name(), symbol.size());
            }
        }
        LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit);
        define(library, Imports.of(elf));
        check(LLVMOrcLLJITAddObjectFile(jit, library, Ir.buffer(bytes, "kernels")));
        // The first lookup does the linking, which belongs on this thread.
        if (!object.kernels().isEmpty()) {
            entry(object.kernels().getFirst());
        }
    }

    /** ORC would only print a missing name, and cannot see libraries that the JVM loaded privately. */
    private void define(LLVMOrcJITDylibRef library, List<String> imports) {
        long[] addresses = new long[imports.size()];
        for (int i = 0; i < addresses.length; i++) {
            String name = imports.get(i);
            addresses[i] = name.equals(HostAbi.PRINT) ? Printf.stub(upcalls) : Imports.find(name);
            if (addresses[i] == 0) {
                throw failure("it needs " + name + ", which this machine's C library lacks");
            }
        }
        try (var memory = new NativeMemory()) {
            var pairs = new LLVMOrcCSymbolMapPair(memory.allocate((long) SYMBOL_PAIR_BYTES * addresses.length));
            for (int i = 0; i < addresses.length; i++) {
                pairs.position(i).Name(LLVMOrcLLJITMangleAndIntern(jit, imports.get(i)));
                pairs.Sym().Address(addresses[i]).Flags().GenericFlags((byte) LLVMJITSymbolGenericFlagsExported);
            }
            check(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(pairs.position(0), addresses.length)));
        }
    }

    Entry entry(KernelSignature kernel) {
        return new Entry(kernel, MemorySegment.ofAddress(lookUp(HostAbi.ENTRY_PREFIX + kernel.symbol())));
    }

    Optional<Region> global(String name) {
        String symbol = HostAbi.GLOBAL_PREFIX + name;
        Long size = exportedSizes.get(symbol);
        return size == null ? Optional.empty() : Optional.of(Region.of(lookUp(symbol), size));
    }

    private long lookUp(String symbol) {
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
            throw failure(text);
        }
    }

    private static DriverException failure(String reason) {
        return new DriverException("load", 1, "the host cannot load the object: " + reason + ". Compile it again here");
    }

    @Override
    public void close() {
        check(LLVMOrcDisposeLLJIT(jit));
    }
}
