package dev.kiln.target;

import java.util.List;
import java.util.Locale;

/** What a compile produces: MLIR's four formats. */
public enum Format {
    /** Linked, optimised LLVM bitcode. */
    OFFLOAD("offload", "offloading", "llvm"),
    /** Assembly text, such as PTX. */
    ASSEMBLY("assembly", "isa", "ptx"),
    /** Machine code for one chip: a cubin or an hsaco. */
    BINARY("binary", "bin", "cubin", "hsaco"),
    /** The vendor's container. On a target that has none it means {@link #BINARY}. */
    FATBIN("fatbin", "fatbinary");

    private final String spellings;

    Format(String... spellings) {
        this.spellings = String.join(", ", spellings);
    }

    /**
     * Reads any spelling, in any case.
     *
     * @throws InvalidTargetException if there is no such format
     */
    public static Format parse(String text) {
        var known = new StringBuilder();
        for (Format format : values()) {
            if (List.of(format.spellings.split(", ", -1)).contains(text.toLowerCase(Locale.ROOT))) {
                return format;
            }
            known.append(known.isEmpty() ? "" : "; ").append(format.spellings);
        }
        throw new InvalidTargetException("unknown format '" + text + "'. The formats are: " + known);
    }

    /** Returns the main spelling. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
