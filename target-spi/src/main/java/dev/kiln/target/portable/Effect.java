package dev.kiln.target.portable;

/** What a compiler must know of an {@link Operation} without looking inside it. */
public enum Effect {
    /** It gives every thread of a block the same result. */
    SAME_IN_BLOCK,
    /** It exchanges values among lanes of a subgroup, so it matters which of them make the call together. */
    SPANS_LANES,
    /** It waits for the other threads of the block. */
    SPANS_BLOCK,
    /** The pipeline looks for its calls, or replaces its definition, so it is not inlined before then. */
    STAYS_A_CALL
}
