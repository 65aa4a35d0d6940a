package dev.kiln.llvm.internal;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a plug-in's {@code Machine} holds, readable by the module's inner packages. That class explains each part. */
public record MachineSpec(
        String triple,
        String cpu,
        String features,
        int kernelConvention,
        List<String> intrinsics,
        int argumentSpace,
        int globalSpace,
        int genericSpace,
        Set<Trait> traits) {
    private static final int BY_VALUE = -1;

    /** A property that a back end has or lacks. */
    public enum Trait {
        REUSABLE,
        OPTIMIZING_CODE_GENERATOR,
        BARRIERS_FOR_LIVE_THREADS,
        INDEPENDENT_LANES,
        ALIGNED_VECTORS,
        BYVAL_ARGUMENTS,
        SHARED_MEMORY_ARGUMENT
    }

    public static MachineSpec of(String triple, String cpu, String features) {
        return new MachineSpec(triple, cpu, features, 0, List.of(), BY_VALUE, 0, 0, Set.of());
    }

    public MachineSpec withFeatures(String others) {
        return new MachineSpec(
                triple, cpu, others, kernelConvention, intrinsics, argumentSpace, globalSpace, genericSpace, traits);
    }

    public MachineSpec withKernelConvention(int convention) {
        return new MachineSpec(
                triple, cpu, features, convention, intrinsics, argumentSpace, globalSpace, genericSpace, traits);
    }

    public MachineSpec withIntrinsics(List<String> prefixes) {
        return new MachineSpec(
                triple, cpu, features, kernelConvention, prefixes, argumentSpace, globalSpace, genericSpace, traits);
    }

    public MachineSpec withArgumentSpace(int space) {
        return new MachineSpec(
                triple, cpu, features, kernelConvention, intrinsics, space, globalSpace, genericSpace, traits);
    }

    public MachineSpec withGlobalSpace(int space) {
        return new MachineSpec(
                triple, cpu, features, kernelConvention, intrinsics, argumentSpace, space, genericSpace, traits);
    }

    public MachineSpec withGenericSpace(int space) {
        return new MachineSpec(
                triple, cpu, features, kernelConvention, intrinsics, argumentSpace, globalSpace, space, traits);
    }

    public MachineSpec with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new MachineSpec(
                triple, cpu, features, kernelConvention, intrinsics, argumentSpace, globalSpace, genericSpace, more);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean passesArgumentsByReference() {
        return argumentSpace != BY_VALUE;
    }

    /** Returns the parts that LLVM's target machine is made from. */
    @Override
    public String toString() {
        return triple + " " + cpu + " " + features;
    }
}
