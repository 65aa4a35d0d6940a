package dev.kiln.opencl.spirv;

/** What a module asks of a device. */
public enum Capability {
    Addresses(4),
    Kernel(6),
    Float16Buffer(8),
    Float64(10),
    Int64(11),
    Int64Atomics(12),
    Int16(22),
    GenericPointer(38),
    Int8(39),
    SubgroupDispatch(58),
    GroupNonUniformBallot(64),
    GroupNonUniformShuffle(65);

    final int code;

    Capability(int code) {
        this.code = code;
    }
}
