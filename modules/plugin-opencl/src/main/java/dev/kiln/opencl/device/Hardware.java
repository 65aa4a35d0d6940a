package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.opencl.abi.OpenclAbi;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.target.TargetAttribute;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One OpenCL device, and what it can do. */
final class Hardware {
    private static final int TYPE = 0x1000;
    private static final int COMPUTE_UNITS = 0x1002;
    private static final int MAX_WORK_GROUP_SIZE = 0x1004;
    private static final int MAX_WORK_ITEM_SIZES = 0x1005;
    private static final int ADDRESS_BITS = 0x100d;
    private static final int MAX_ALLOCATION = 0x1010;
    private static final int MAX_PARAMETER_SIZE = 0x1017;
    private static final int SINGLE_FP_CONFIG = 0x101b;
    private static final int GLOBAL_MEMORY = 0x101f;
    private static final int LOCAL_MEMORY = 0x1023;
    private static final int NAME = 0x102b;
    private static final int DRIVER_VERSION = 0x102d;
    private static final int VERSION = 0x102f;
    private static final int EXTENSIONS = 0x1030;
    private static final int IL_VERSION = 0x105b;
    private static final int SUBGROUP_SIZES = 0x4108;
    private static final int HOST_MEMORY_CAPABILITIES = 0x4190;

    private static final int TYPE_CPU = 1 << 1;
    private static final int CORRECTLY_ROUNDED = 1 << 7;
    private static final int ATOMIC_ACCESS = 1 << 1;

    /** Pointers that the host and kernels can both do arithmetic on, and host memory that kernels can reach. */
    private static final String POINTERS = "cl_intel_unified_shared_memory";

    /** Kernels are written for no more, as on every other device. */
    private static final int MAX_THREADS = 1024;

    final Api api;
    final long id;
    final String name;
    final Binaries binaries;
    private final Set<String> extensions;
    private final Set<String> languages;
    private final long[] subgroupSizes;

    Hardware(Api api, long id) {
        this.api = api;
        this.id = id;
        name = text(NAME);
        binaries = new Binaries(api, id);
        extensions = Set.copyOf(List.of(text(EXTENSIONS).split(" +")));
        languages = Set.copyOf(List.of(text(IL_VERSION).split(" +")));
        subgroupSizes = api.query(Call.clGetDeviceInfo, id, SUBGROUP_SIZES).toArray(JAVA_LONG);
    }

    private String text(int what) {
        return api.text(Call.clGetDeviceInfo, id, what);
    }

    private long number(int what) {
        return api.number(Call.clGetDeviceInfo, id, what);
    }

    /** Says why Kiln cannot use the device. */
    Optional<String> flaw() {
        if (!takes("1.0")) {
            return Optional.of(name + " takes no SPIR-V");
        } else if (!extensions.contains(POINTERS) || number(HOST_MEMORY_CAPABILITIES) == 0) {
            return Optional.of(name + " lacks " + POINTERS);
        }
        return number(ADDRESS_BITS) == Long.SIZE ? Optional.empty() : Optional.of(name + " has 32-bit addresses");
    }

    boolean isCpu() {
        return (number(TYPE) & TYPE_CPU) != 0;
    }

    boolean takes(String spirvVersion) {
        return languages.contains("SPIR-V_" + spirvVersion);
    }

    boolean has(String extension) {
        return extensions.contains(extension);
    }

    /** PoCL has ballots and shuffles, but as barriers of the whole work-group, which lanes that part do not survive. */
    boolean hasSubgroupsOf(int size) {
        return has("cl_khr_subgroup_non_uniform_vote")
                && Arrays.stream(subgroupSizes).anyMatch(offered -> offered == size);
    }

    /** Returns the version of OpenCL, with whatever the runtime adds of its own name. */
    String version() {
        return text(VERSION);
    }

    String buildOptions() {
        boolean exact = (number(SINGLE_FP_CONFIG) & CORRECTLY_ROUNDED) != 0;
        return "-cl-std=CL3.0" + (exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    }

    DeviceInfo describe(int index) {
        TargetAttribute target = TargetAttribute.of(OpenclAbi.TARGET, "");
        if ((number(HOST_MEMORY_CAPABILITIES) & ATOMIC_ACCESS) == 0) {
            target = target.withFlag(OpenclAbi.NO_HOST_ATOMICS, true);
        }
        int[] block = Arrays.stream(
                        api.query(Call.clGetDeviceInfo, id, MAX_WORK_ITEM_SIZES).toArray(JAVA_LONG))
                .mapToInt(most -> (int) Math.min(most, MAX_THREADS))
                .toArray();
        return DeviceInfo.builder(OpenclDriver.ID, index, name, target)
                .gpu(!isCpu())
                .totalMemory(number(GLOBAL_MEMORY))
                .maxAllocationBytes(number(MAX_ALLOCATION) - OpenclContext.PADDING)
                .multiprocessors((int) number(COMPUTE_UNITS))
                .subgroupSize(OpenclAbi.DEFAULT_SUBGROUP_SIZE)
                .maxThreadsPerBlock((int) Math.min(number(MAX_WORK_GROUP_SIZE), MAX_THREADS))
                .maxBlock(block[0], block[1], block[2])
                .maxSharedBytes((int) number(LOCAL_MEMORY) - Program.LEAST_SHARED_BYTES)
                .maxArgumentBytes((int) number(MAX_PARAMETER_SIZE) - Long.BYTES)
                .exposesGlobals(false)
                .property("driver-version", text(DRIVER_VERSION))
                .build();
    }
}
