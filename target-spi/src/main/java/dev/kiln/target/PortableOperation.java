package dev.kiln.target;

import java.util.Set;

/** A group of portable IR operations that a target may support. Immutable. Compare with {@code ==}; more may come. */
public final class PortableOperation {
    /** {@code kiln.thread_id}, {@code block_id}, {@code block_dim} and {@code grid_dim}. */
    public static final PortableOperation INDICES = new PortableOperation("indices");
    /** {@code kiln.barrier}. */
    public static final PortableOperation BARRIER = new PortableOperation("barrier");
    /** {@code addrspace(3)} globals of fixed size. */
    public static final PortableOperation SHARED_MEMORY = new PortableOperation("shared-memory");
    /** External {@code addrspace(3)} globals of length 0. */
    public static final PortableOperation DYNAMIC_SHARED_MEMORY = new PortableOperation("dynamic-shared-memory");
    /** {@code kiln.lane_id}, {@code subgroup_size}, {@code ballot} and {@code shuffle}, and what is made of them. */
    public static final PortableOperation SUBGROUP = new PortableOperation("subgroup");
    /** {@code atomicrmw} and {@code cmpxchg}. */
    public static final PortableOperation ATOMICS = new PortableOperation("atomics");
    /** LLVM's transcendental intrinsics, such as {@code llvm.sin}. */
    public static final PortableOperation MATH = new PortableOperation("math");

    private final String name;

    private PortableOperation(String name) {
        this.name = name;
    }

    /** Returns the groups of SPI version 1. The set never grows, so a target can safely claim it. */
    public static Set<PortableOperation> version1() {
        return Set.of(INDICES, BARRIER, SHARED_MEMORY, DYNAMIC_SHARED_MEMORY, SUBGROUP, ATOMICS, MATH);
    }

    @Override
    public String toString() {
        return name;
    }
}
