package dev.kiln.host.device;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.abi.Imports;
import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A loaded object. Kiln maps the usual ones itself, so that finished code runs without LLVM, and ORC links the rest. */
final class HostModule implements AutoCloseable {
    private static final int GLOBAL_BINDING = 1;

    private final Map<String, Long> exportedSizes = new HashMap<>();
    /** Owns the stub through which the code prints. */
    private final Arena upcalls = Arena.ofAuto();

    private final Image image;

    HostModule(GpuObject object) {
        byte[] bytes = object.bytes();
        var elf = ElfFile.parse(bytes, "the host's object");
        for (ElfFile.Symbol symbol : elf.symbols(ElfFile.SYMBOL_TABLE)) {
            if (symbol.section() != 0 && (symbol.info() >> 4) == GLOBAL_BINDING) {
                exportedSizes.put(symbol.name(), symbol.size());
            }
        }
        Map<String, Long> imports = resolve(elf, upcalls);
        Image mapped = MappedImage.load(elf, bytes, imports);
        image = mapped != null ? mapped : JitImage.load(bytes, imports, exportedSizes.keySet());
    }

    /** ORC would only print a missing name, and cannot see libraries that the JVM loaded privately. */
    static Map<String, Long> resolve(ElfFile elf, Arena upcalls) {
        Map<String, Long> imports = new HashMap<>();
        for (String name : Imports.of(elf)) {
            long address = name.equals(HostAbi.PRINT) ? Printf.stub(upcalls) : Imports.find(name);
            if (address == 0) {
                throw Image.failure("it needs " + name + ", which this machine's C library lacks");
            }
            imports.put(name, address);
        }
        return imports;
    }

    Entry entry(KernelSignature kernel) {
        return new Entry(kernel, MemorySegment.ofAddress(image.address(HostAbi.ENTRY_PREFIX + kernel.symbol())));
    }

    Optional<Region> global(String name) {
        String symbol = HostAbi.GLOBAL_PREFIX + name;
        Long size = exportedSizes.get(symbol);
        return size == null ? Optional.empty() : Optional.of(Region.of(image.address(symbol), size));
    }

    @Override
    public void close() {
        image.close();
    }
}
