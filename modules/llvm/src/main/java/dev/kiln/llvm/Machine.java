package dev.kiln.llvm;

import java.util.List;

/** The LLVM back end that a target attribute stands for, and its conventions. Immutable. */
public final class Machine {
    private static final int UNSET = -1;

    private final String triple;
    private final String cpu;
    private final String features;
    private final int kernelConvention;
    private final List<String> intrinsics;
    private final int argumentSpace;
    private final int globalSpace;
    private final boolean reusable;

    private Machine(
            String triple,
            String cpu,
            String features,
            int kernelConvention,
            List<String> intrinsics,
            int argumentSpace,
            int globalSpace,
            boolean reusable) {
        this.triple = triple;
        this.cpu = cpu;
        this.features = features;
        this.kernelConvention = kernelConvention;
        this.intrinsics = intrinsics;
        this.argumentSpace = argumentSpace;
        this.globalSpace = globalSpace;
        this.reusable = reusable;
    }

    /**
     * Describes a back end. Code is position-independent. LLVM only prints a warning for an unknown processor or
     * feature, so the target must have checked them.
     */
    public static Machine of(String triple, String cpu, String features) {
        return new Machine(triple, cpu, features, 0, List.of(), UNSET, 0, false);
    }

    /** Sets the number of the calling convention that kernels get, such as 71 for {@code ptx_kernel}. */
    public Machine withKernelConvention(int convention) {
        return new Machine(triple, cpu, features, convention, intrinsics, argumentSpace, globalSpace, reusable);
    }

    /** Accepts the intrinsics {@code llvm.PREFIX.*}. Those of every other back end are refused by name. */
    public Machine withIntrinsics(String... prefixes) {
        return new Machine(
                triple, cpu, features, kernelConvention, List.of(prefixes), argumentSpace, globalSpace, reusable);
    }

    /** Has each {@code byval} kernel parameter passed {@code byref} in this address space, and copied. */
    public Machine withArgumentsByReference(int addressSpace) {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, addressSpace, globalSpace, reusable);
    }

    /**
     * For a back end where a plain {@code ptr} cannot reach global memory: inlines every call, and moves the kernels'
     * pointer parameters, and all that derives from them, to this address space.
     */
    public Machine withGlobalPointers(int addressSpace) {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, argumentSpace, addressSpace, reusable);
    }

    /**
     * Keeps LLVM's target machine for later compiles, which saves time. Only for a back end that holds no state of a
     * module in it: the SPIR-V one does, and crashes.
     */
    public Machine withReuse() {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, argumentSpace, globalSpace, true);
    }

    boolean isReusable() {
        return reusable;
    }

    Machine withFeatures(String features) {
        return new Machine(triple, cpu, features, kernelConvention, intrinsics, argumentSpace, globalSpace, reusable);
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
