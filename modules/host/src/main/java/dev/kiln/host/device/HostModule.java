package dev.kiln.host.device;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.abi.Imports;
import dev.kiln.host.sanitizer.Sanitizer;
import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A loaded object. Kiln maps the usual ones itself, so that finished code runs without LLVM, and ORC links the rest. */
final class HostModule implements AutoCloseable {
    private static final int GLOBAL_BINDING = 1;

    private final Map<String, Long> exportedSizes = new HashMap<>();
    /** Owns the stub through which the code prints. */
    private final Arena upcalls = Arena.ofAuto();

    private final Image image;
    private final @Nullable Sanitizer sanitizer;
    private final Map<Long, Region> lent = new HashMap<>();

    HostModule(GpuObject object, @Nullable Sanitizer sanitizer) {
        this.sanitizer = sanitizer;
        byte[] bytes = object.bytes();
        var elf = ElfFile.parse(bytes, "the host's object");
        for (ElfFile.Symbol symbol : elf.symbols(ElfFile.SYMBOL_TABLE)) {
            if (symbol.section() != 0 && (symbol.info() >> 4) == GLOBAL_BINDING) {
                exportedSizes.put(symbol.name(), symbol.size());
            }
        }
        Map<String, Long> imports = resolve(elf, upcalls, sanitizer);
        Image mapped = MappedImage.load(elf, bytes, imports);
        image = mapped != null ? mapped : JitImage.load(bytes, imports, exportedSizes.keySet());
    }

    /** ORC would only print a missing name, and cannot see libraries that the JVM loaded privately. */
    static Map<String, Long> resolve(ElfFile elf, Arena upcalls, @Nullable Sanitizer sanitizer) {
        Map<String, Long> imports = new HashMap<>();
        for (String name : Imports.of(elf)) {
            long address = switch (name) {
                case HostAbi.PRINT -> Printf.stub(upcalls, sanitizer != null);
                case HostAbi.OBSERVE -> sanitizer == null ? 0 : sanitizer.observer();
                default -> Imports.find(name);
            };
            if (address == 0) {
                throw Image.failure("it needs " + name + ", which this machine's C library lacks");
            }
            imports.put(name, address);
        }
        return imports;
    }

    Entry entry(KernelSignature kernel) {
        var code = MemorySegment.ofAddress(image.address(HostAbi.ENTRY_PREFIX + kernel.symbol()));
        return new Entry(
                kernel, code, sanitizer == null ? null : sanitizer.kernel(kernel, image.address(HostAbi.SITES)));
    }

    Optional<Region> global(String name) {
        String symbol = HostAbi.GLOBAL_PREFIX + name;
        Long size = exportedSizes.get(symbol);
        if (size == null) {
            return Optional.empty();
        }
        var variable = Region.of(image.address(symbol), size);
        if (sanitizer != null) {
            lend(sanitizer, variable);
        }
        return Optional.of(variable);
    }

    /** The caller may pass the variable to a kernel of another module. */
    private synchronized void lend(Sanitizer to, Region variable) {
        if (lent.putIfAbsent(variable.address(), variable) == null) {
            to.memory().addForeign(variable.address(), variable.bytes());
        }
    }

    @Override
    public synchronized void close() {
        if (sanitizer != null) {
            for (Region variable : lent.values()) {
                sanitizer.memory().removeForeign(variable.address(), variable.bytes());
            }
        }
        image.close();
    }
}
