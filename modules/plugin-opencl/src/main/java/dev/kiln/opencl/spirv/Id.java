package dev.kiln.opencl.spirv;

/** The name of a type, a value, a function or a block. */
public record Id(int number) {
    @Override
    public String toString() {
        return "%" + number;
    }
}
