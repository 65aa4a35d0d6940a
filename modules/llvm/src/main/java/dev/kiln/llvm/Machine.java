package dev.kiln.llvm;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The LLVM back end that a target attribute stands for, and its conventions. Immutable. */
public final class Machine {
    private static final int UNSET = -1;

    enum Trait {
        REUSABLE,
        OPTIMIZING_CODE_GENERATOR,
        BARRIERS_FOR_LIVE_THREADS,
        INDEPENDENT_LANES
    }

    private final String triple;
    private final String cpu;
    private final String features;
    private final int kernelConvention;
    private final List<String> intrinsics;
    private final int argumentSpace;
    private final int globalSpace;
    private final Set<Trait> traits;

    private Machine(
            String triple,
            String cpu,
            String features,
            int kernelConvention,
            List<String> intrinsics,
            int argumentSpace,
            int globalSpace,
            Set<Trait> traits) {
        this.triple = triple;
        this.cpu = cpu;
        this.features = features;
        this.kernelConvention = kernelConvention;
        this.intrinsics = intrinsics;
        this.argumentSpace = argumentSpace;
        this.globalSpace = globalSpace;
        this.traits = traits;
    }

    /**
     * Describes a back end. Code is position-independent. LLVM only prints a warning for an unknown processor or
     * feature, so the target must have checked them.
     */
    public static Machine of(String triple, String cpu, String features) {
        return new Machine(triple, cpu, features, 0, List.of(), UNSET, 0, Set.of());
    }

    /** Sets the number of the calling convention that kernels get, such as 71 for {@code ptx_kernel}. */
    public Machine withKernelConvention(int convention) {
        return new Machine(triple, cpu, features, convention, intrinsics, argumentSpace, globalSpace, traits);
    }

    /** Accepts the intrinsics {@code llvm.PREFIX.*}. Those of every other back end are refused by name. */
    public Machine withIntrinsics(String... prefixes) {
        return new Machine(
                triple, cpu, features, kernelConvention, List.of(prefixes), argumentSpace, globalSpace, traits);
    }

    /** Has each {@code byval} kernel parameter passed {@code byref} in this address space, and copied. */
    public Machine withArgumentsByReference(int addressSpace) {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, addressSpace, globalSpace, traits);
    }

    /**
     * For a back end where a plain {@code ptr} cannot reach global memory: inlines every call, and moves the kernels'
     * pointer parameters, and all that derives from them, to this address space.
     */
    public Machine withGlobalPointers(int addressSpace) {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, argumentSpace, addressSpace, traits);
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

    private Machine with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, argumentSpace, globalSpace, more);
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    Machine withFeatures(String features) {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, argumentSpace, globalSpace, traits);
    }

    String triple() {
        return triple;
    }

    String cpu() {
        return cpu;
    }

    String features() {
        return features;
    }

    int kernelConvention() {
        return kernelConvention;
    }

    List<String> intrinsics() {
        return intrinsics;
    }

    boolean passesArgumentsByReference() {
        return argumentSpace != UNSET;
    }

    int argumentSpace() {
        return argumentSpace;
    }

    int globalSpace() {
        return globalSpace;
    }

    @Override
    public String toString() {
        return triple + " " + cpu + " " + features;
    }
}
