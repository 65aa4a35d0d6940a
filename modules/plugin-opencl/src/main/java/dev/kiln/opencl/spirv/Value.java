package dev.kiln.opencl.spirv;

/** One number or pointer. */
public record Value(Id id, Scalar type) {
    /** Returns the same bits under another type, which SPIR-V does not tell from this one. */
    public Value as(Scalar other) {
        return new Value(id, other);
    }
}
