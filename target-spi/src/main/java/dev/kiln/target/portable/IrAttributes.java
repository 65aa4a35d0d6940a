package dev.kiln.target.portable;

/** The string attributes by which portable IR says what LLVM's own cannot. */
public final class IrAttributes {
    /** Marks a kernel. */
    public static final String KERNEL = "kiln.kernel";
    /** A kernel's name in the source. */
    public static final String NAME = "kiln.name";
    /** A kernel's parameters, in the notation of {@link dev.kiln.target.Parameter#parseList}. */
    public static final String SIGNATURE = "kiln.signature";
    /** Begins the key of an attribute that becomes a property of the kernel. */
    public static final String PROPERTY = "kiln.property.";
    /** On a pointer parameter, the type of its elements. */
    public static final String ELEMENT = "kiln.element";
    /** Marks a function whose blocks are in the order of the source. */
    public static final String SOURCE_ORDER = "kiln.source-order";
    /** Marks a function whose floating-point arithmetic the target flag {@code fast} may fuse and reorder. */
    public static final String RELAXABLE = "kiln.relaxable";
    /** Marks a function whose author leaves unrolling, inlining and the width of accesses to Kiln. */
    public static final String TUNABLE = "kiln.tunable";
    /** As the producer of a compile unit, says that its locations are for messages, and are lines of the user's file. */
    public static final String LINE_TABLE = "kiln.lines";

    /** The value of {@link #TUNABLE} on the tile library's functions, and on the kernels that call them. */
    public static final String TILES = "tiles";

    private IrAttributes() {}
}
