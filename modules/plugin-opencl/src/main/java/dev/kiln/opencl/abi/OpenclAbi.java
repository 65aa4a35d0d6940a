package dev.kiln.opencl.abi;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import java.util.List;

/** The names of the target's keys, and of the properties by which an object tells the driver how to run it. */
public final class OpenclAbi {
    public static final String TARGET = "spirv";

    public static final String SUBGROUP_SIZE = "subgroup-size";
    public static final int DEFAULT_SUBGROUP_SIZE = 32;
    public static final String NO_HOST_ATOMICS = "no-host-atomics";

    /** The object's property for the version of this agreement. */
    public static final String VERSION_PROPERTY = "opencl-abi";

    /**
     * In version 1 a kernel takes its flattened parameters, and then dynamic shared memory. With {@link #FLAT_BLOCKS} a
     * block is one row of work-items, and the global offsets along y and z are its width and height.
     */
    public static final String VERSION = "1";

    /** The object's property for the OpenCL extensions that it needs, between spaces. */
    public static final String EXTENSIONS = "extensions";

    /** The object's property for its version of SPIR-V, such as 1.3. */
    public static final String SPIRV_VERSION = "spirv-version";

    /** A property of each kernel of a module that has ballots or shuffles. */
    public static final String FLAT_BLOCKS = "flat-blocks";

    /** A kernel's property for the bytes of its local variables, and those of the functions that it calls. */
    public static final String STACK_BYTES = "stack-bytes";

    private OpenclAbi() {}

    public static boolean hasFlatBlocks(KernelSignature kernel) {
        return kernel.properties().containsKey(FLAT_BLOCKS);
    }

    public static int subgroupSize(TargetAttribute target) {
        return target.value(SUBGROUP_SIZE).map(Integer::parseInt).orElse(DEFAULT_SUBGROUP_SIZE);
    }

    public static TargetAttribute withSubgroupSize(TargetAttribute target, int size) {
        return target.with(SUBGROUP_SIZE, size == DEFAULT_SUBGROUP_SIZE ? List.of() : List.of(Integer.toString(size)));
    }
}
