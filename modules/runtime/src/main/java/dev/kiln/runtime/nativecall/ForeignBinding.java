package dev.kiln.runtime.nativecall;

import dev.kiln.target.KilnException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reaches a driver through {@code java.lang.foreign}, looking each symbol up when it is first called. */
public final class ForeignBinding implements Binding {
    private final String library;
    private final SymbolLookup lookup;
    private final Dialect dialect;
    // A race only repeats a look-up, and a segment's fields are final.
    private final @Nullable MemorySegment[] functions = new MemorySegment[Call.values().length];

    private ForeignBinding(String library, SymbolLookup lookup, Dialect dialect) {
        this.library = library;
        this.lookup = lookup;
        this.dialect = dialect;
    }

    /** Binds a library, named as {@link Natives#load} takes it, if it loads. */
    public static Optional<ForeignBinding> load(String library, Dialect dialect) {
        SymbolLookup lookup = Natives.load(library).orElse(null);
        return lookup == null ? Optional.empty() : Optional.of(new ForeignBinding(library, lookup, dialect));
    }

    /** Returns the name or path by which the library was loaded. */
    public String library() {
        return library;
    }

    /** Returns whether the library has a function. */
    public boolean has(Call call) {
        return find(call) != null;
    }

    @Override
    public long call(Call call, long... arguments) {
        return Natives.caller().call(function(call), arguments);
    }

    @Override
    public int launch(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra) {
        return (int) Natives.caller()
                .callWidest(
                        function(Call.LAUNCH),
                        function,
                        gridX,
                        gridY,
                        gridZ,
                        blockX,
                        blockY,
                        blockZ,
                        sharedBytes,
                        stream,
                        parameters,
                        extra,
                        0);
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe for racing writers.
    private MemorySegment function(Call call) {
        MemorySegment function = functions[call.ordinal()];
        if (function == null) {
            function = find(call);
            if (function == null) {
                List<String> symbols = dialect.symbols(call);
                throw new KilnException(library + " has no function " + String.join(" or ", symbols)
                        + ", so it is too old or is not the vendor's. Update the GPU driver");
            }
            functions[call.ordinal()] = function;
        }
        return function;
    }

    private @Nullable MemorySegment find(Call call) {
        for (String symbol : dialect.symbols(call)) {
            MemorySegment found = lookup.find(symbol).orElse(null);
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
