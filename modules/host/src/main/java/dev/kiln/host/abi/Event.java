package dev.kiln.host.abi;

/**
 * What sanitized code tells the sanitizer, before it does it. The call has a <i>word</i>, which packs the event with flags,
 * an alignment and the number of its site; the thread; the start of the object that the address was computed from, if that is
 * known; an address; and a size. Stored objects hold the codes, so new events go last.
 */
public enum Event {
    READ,
    WRITE,
    /** An atomic read-modify-write. */
    UPDATE,
    FENCE,
    /**
     * A lane comes to a subgroup operation, which is a barrier if it releases. The alignment is the subgroup's size, and the size
     * is the operation's mask, or 0 for none.
     */
    ARRIVE,
    /** A lane has passed a subgroup operation. */
    LEAVE,
    /** The block's barrier opens. */
    BARRIER,
    /** A block begins. The address is that of its dynamic shared memory. */
    BEGIN,
    END,
    /** A local variable whose address is passed on. */
    LOCAL,
    LOCAL_END,
    /** A static shared variable. This and the next two have their name in the place of the object. */
    SHARED,
    VARIABLE,
    CONSTANT,
    /** The call returns the memory. */
    MALLOC,
    FREE,
    /** Comes before a {@code printf}, whose own reads are checked as it makes them. */
    PRINT,
    /** A call through a pointer. The size is 1 if no function lies there. */
    CALL,
    /** The address of an array in dynamic shared memory. Only the compiler sees this one. */
    SHARED_ARRAY;

    /** An access that is atomic or volatile. */
    public static final int ATOMIC = 1 << 8;
    /** An atomic or a fence that spans only its block. */
    public static final int BLOCK_SCOPE = 1 << 9;

    public static final int ACQUIRE = 1 << 10;
    public static final int RELEASE = 1 << 11;
    /** An atomic access whose thread uses the value that it finds. */
    public static final int OBSERVES = 1 << 12;
    /** A read of an aggregate, which may have padding. */
    public static final int COPY = 1 << 13;
    /** A read that only keeps the rest of a word or a vector while a part of it is written. */
    public static final int MERGE = 1 << 14;

    public static final int SITE_BITS = 19;
    /** The result of the call if the launch is to end. */
    public static final long STOP = -1;

    private static final int ALIGNMENT_SHIFT = 16;
    private static final int SITE_SHIFT = 32;
    private static final Event[] ALL = values();

    @SuppressWarnings("EnumOrdinal") // The order is fixed.
    public long word() {
        return ordinal();
    }

    public static Event of(long word) {
        return ALL[(int) word & 0xff];
    }

    public static boolean has(long word, int flag) {
        return (word & flag) != 0;
    }

    /** Returns the bits for an alignment, which is a power of two, or 0 for none. */
    public static long aligned(int alignment) {
        return (long) Integer.numberOfTrailingZeros(Math.max(1, alignment)) << ALIGNMENT_SHIFT;
    }

    public static int alignment(long word) {
        return 1 << ((word >> ALIGNMENT_SHIFT) & 0xff);
    }

    public static long at(int site) {
        return (long) site << SITE_SHIFT;
    }

    public static int site(long word) {
        return (int) (word >> SITE_SHIFT);
    }
}
