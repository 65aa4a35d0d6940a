package dev.kiln.nvptx.tools;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.CompileException;
import dev.kiln.target.process.NativeCaller;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One of NVIDIA's compiler libraries, whose functions take integers and addresses and return a status. */
@SuppressWarnings("restricted")
final class NativeLibrary {
    private static final Map<Path, NativeLibrary> LOADED = new ConcurrentHashMap<>();
    private static final NativeCaller CALLER =
            new NativeCaller(Linker.nativeLinker().downcallHandle(NativeCaller.SHAPE));

    private final Path file;
    private final SymbolLookup symbols;
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();

    private NativeLibrary(Path file) {
        this.file = file;
        try {
            symbols = SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException | IllegalCallerException e) {
            throw new CompileException("cannot load " + file + ": " + e.getMessage() + ". Install it again", e);
        }
    }

    /** Loads a library for good, or throws {@link CompileException}. */
    static NativeLibrary load(Path file) {
        NativeLibrary library = LOADED.get(file);
        if (library == null) {
            library = new NativeLibrary(file);
            LOADED.put(file, library);
        }
        return library;
    }

    static boolean canLoad(Path file) {
        try {
            load(file);
            return true;
        } catch (CompileException unusable) {
            return false;
        }
    }

    int call(String name, long... arguments) {
        return (int) CALLER.call(function(name), arguments);
    }

    /** Calls a function of the C library. */
    static int callC(String name, long... arguments) {
        return (int) CALLER.call(Linker.nativeLinker().defaultLookup().findOrThrow(name), arguments);
    }

    /** Calls a pair of functions, for the size and then the bytes. If either fails, returns no bytes. */
    byte[] fetch(String sizeFunction, String function, long handle) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_LONG);
            if (call(sizeFunction, handle, size.address()) != 0) {
                return new byte[0];
            }
            long length = size.get(JAVA_LONG, 0);
            // Some releases write a final NUL that they do not count.
            MemorySegment bytes = arena.allocate(length + 1, Long.BYTES);
            return call(function, handle, bytes.address()) != 0
                    ? new byte[0]
                    : bytes.asSlice(0, length).toArray(JAVA_BYTE);
        }
    }

    /** Returns the address of a copy that ends with a NUL. */
    static long copy(byte[] bytes, Arena arena) {
        MemorySegment copy = arena.allocate(bytes.length + 1L, Long.BYTES);
        MemorySegment.copy(bytes, 0, copy, JAVA_BYTE, 0, bytes.length);
        return copy.address();
    }

    /** Returns the address of an array of C strings. */
    static long strings(List<String> strings, Arena arena) {
        MemorySegment array = arena.allocate(ADDRESS, strings.size());
        for (int i = 0; i < strings.size(); i++) {
            array.setAtIndex(JAVA_LONG, i, arena.allocateFrom(strings.get(i)).address());
        }
        return array.address();
    }

    private MemorySegment function(String name) {
        MemorySegment function = functions.get(name);
        if (function == null) {
            function = lookUp(name);
            functions.put(name, function);
        }
        return function;
    }

    /** nvJitLink's header turns each name into a versioned one, and its first releases export no other. */
    private MemorySegment lookUp(String name) {
        for (String symbol : List.of("__" + name + "_13_0", "__" + name + "_12_0", name)) {
            Optional<MemorySegment> found = symbols.find(symbol);
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw new CompileException(file + " has no function " + name + ". Install it again");
    }
}
