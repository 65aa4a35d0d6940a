package dev.kiln.llvm;

import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.internal.MachineSpec.Trait;
import java.util.List;

/** The LLVM back end that a target attribute stands for, and its conventions. Immutable. */
public final class Machine {
    final MachineSpec spec;

    private Machine(MachineSpec spec) {
        this.spec = spec;
    }

    /**
     * Describes a back end. Code is position-independent. LLVM only prints a warning for an unknown processor or
     * feature, so the target must have checked them.
     */
    public static Machine of(String triple, String cpu, String features) {
        return new Machine(MachineSpec.of(triple, cpu, features));
    }

    /** Sets the number of the calling convention that kernels get, such as 71 for {@code ptx_kernel}. */
    public Machine withKernelConvention(int convention) {
        return new Machine(spec.withKernelConvention(convention));
    }

    /** Accepts the intrinsics {@code llvm.PREFIX.*}. Those of every other back end are refused by name. */
    public Machine withIntrinsics(String... prefixes) {
        return new Machine(spec.withIntrinsics(List.of(prefixes)));
    }

    /** Has each {@code byval} kernel parameter passed {@code byref} in this address space, and copied. */
    public Machine withArgumentsByReference(int addressSpace) {
        return new Machine(spec.withArgumentSpace(addressSpace));
    }

    /**
     * For a back end where a plain {@code ptr} cannot reach global memory: inlines every call, and moves the kernels'
     * pointer parameters, and all that derives from them, to this address space.
     */
    public Machine withGlobalPointers(int addressSpace) {
        return new Machine(spec.withGlobalSpace(addressSpace));
    }

    /**
     * For a back end whose address space 0 is the stack, and which has another that can point anywhere. Before {@code
     * emit}, every plain {@code ptr} moves to that one. Kernels' pointer parameters and the module's variables, constant
     * ones too, move to address space 1, and shared memory stays in 3. A pointer to a function is refused.
     */
    public Machine withGenericPointers(int addressSpace) {
        return new Machine(spec.withGenericSpace(addressSpace));
    }

    /**
     * For a driver that takes only numbers, pointers and structs in memory. Before {@code emit}, a kernel's parameter that
     * is an aggregate, a vector or {@code byval} becomes a {@code byval} struct of bytes, and an {@code i1} or a 16-bit
     * float an integer of its size. The kernel table does not change.
     */
    public Machine withByvalArguments() {
        return with(Trait.BYVAL_ARGUMENTS);
    }

    /**
     * For a driver that passes dynamic shared memory as an argument. Before {@code emit}, every kernel gets a last
     * parameter, a {@code ptr addrspace(3)} to its start, which the driver aligns to 16 bytes. The kernel table does not change.
     */
    public Machine withSharedMemoryArgument() {
        return with(Trait.SHARED_MEMORY_ARGUMENT);
    }

    /**
     * Keeps LLVM's target machine for later compiles, which saves time. Only for a back end that holds no state of a
     * module in it: the SPIR-V one does, and crashes.
     */
    public Machine withReuse() {
        return with(Trait.REUSABLE);
    }

    /** Generates code at level 1 for a compile at level 0, for a back end whose quickest way is not to be trusted. */
    public Machine withOptimizingCodeGenerator() {
        return with(Trait.OPTIMIZING_CODE_GENERATOR);
    }

    /**
     * Says that a barrier does not wait for threads that have returned. Without this, Kiln takes every thread of a block
     * through every barrier, also one that has returned or failed a check in the source.
     */
    public Machine withBarriersForLiveThreads() {
        return with(Trait.BARRIERS_FOR_LIVE_THREADS);
    }

    /**
     * Says that a lane makes progress while others of its subgroup spin on another path. Without this, Kiln takes all of
     * a subgroup's lanes through each round of a Java loop that may wait for another thread.
     */
    public Machine withIndependentLanes() {
        return with(Trait.INDEPENDENT_LANES);
    }

    /**
     * Says that the back end splits a 128-bit access that it does not know to be aligned to 16 bytes. Kiln then tests the
     * addresses of a Java kernel's wide accesses as it runs.
     */
    public Machine withAlignedVectors() {
        return with(Trait.ALIGNED_VECTORS);
    }

    private Machine with(Trait trait) {
        return new Machine(spec.with(trait));
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
