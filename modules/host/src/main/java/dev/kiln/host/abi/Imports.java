package dev.kiln.host.abi;

import dev.kiln.object.common.elf.ElfFile;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The functions that compiled code takes from the C library, and from GCC's helpers for half floats and wide integers. */
public final class Imports {
    private static final SymbolLookup C_LIBRARY = Linker.nativeLinker().defaultLookup();

    private Imports() {}

    /** Returns the names that an object leaves undefined. */
    public static List<String> of(ElfFile object) {
        List<String> names = new ArrayList<>();
        for (ElfFile.Symbol symbol : object.symbols(ElfFile.SYMBOL_TABLE)) {
            // The linker makes the offset table itself.
            if (symbol.section() == 0
                    && !symbol.name().isEmpty()
                    && !symbol.name().equals("_GLOBAL_OFFSET_TABLE_")) {
                names.add(symbol.name());
            }
        }
        return names;
    }

    /** Returns a function's address, or 0. */
    public static long find(String name) {
        Optional<MemorySegment> found = C_LIBRARY.find(name);
        return (found.isPresent() ? found : helper(name))
                .orElse(MemorySegment.NULL)
                .address();
    }

    @SuppressWarnings("restricted")
    private static Optional<MemorySegment> helper(String name) {
        try {
            return SymbolLookup.libraryLookup("libgcc_s.so.1", Arena.global()).find(name);
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }
}
