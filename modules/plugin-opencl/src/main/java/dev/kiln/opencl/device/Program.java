package dev.kiln.opencl.device;

import dev.kiln.opencl.abi.OpenclAbi;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** An object that the driver has compiled for its device, and the kernels that were taken from it. */
final class Program {
    /** A kernel's parameter for dynamic shared memory cannot be given none. */
    static final int LEAST_SHARED_BYTES = 16;

    private static final int BUILD_LOG = 0x1183;

    private final Hardware hardware;
    private final long handle;
    private final List<Long> kernels = new ArrayList<>();

    Program(Hardware hardware, long context, GpuObject object) {
        this.hardware = hardware;
        refuseWhatIsLacking(object);
        Api api = hardware.api;
        handle = hardware.binaries.create(context, object);
        try (Arena arena = Arena.ofConfined()) {
            long options = arena.allocateFrom(hardware.buildOptions()).address();
            int result = (int) api.invoke(Call.clBuildProgram, handle, 0, 0, options, 0, 0);
            if (result != 0) {
                String log = api.text(Call.clGetProgramBuildInfo, handle, hardware.id, BUILD_LOG);
                release();
                Api.check(Call.clBuildProgram, result, " for " + object.kernels() + ": " + log);
            }
        }
        hardware.binaries.keep(object, handle);
    }

    /** Compiling again would not help, so these are not reasons to rank an object lower. */
    private void refuseWhatIsLacking(GpuObject object) {
        List<String> lacking = new ArrayList<>();
        for (String extension :
                object.properties().getOrDefault(OpenclAbi.EXTENSIONS, "").split(" ", -1)) {
            if (!extension.isEmpty() && !hardware.has(extension)) {
                lacking.add(extension);
            }
        }
        String version = object.properties().getOrDefault(OpenclAbi.SPIRV_VERSION, "1.0");
        if (!hardware.takes(version)) {
            lacking.add("SPIR-V " + version);
        }
        int lanes = OpenclAbi.subgroupSize(object.target());
        if (object.kernels().stream().anyMatch(OpenclAbi::hasFlatBlocks) && !hardware.hasSubgroupsOf(lanes)) {
            lacking.add("subgroups of " + lanes + " whose lanes may part (for ballots, shuffles and loops of atomics)");
        }
        if (!lacking.isEmpty()) {
            throw new KilnException(
                    hardware.name + " has no " + String.join(" and no ", lacking) + ", which the module of "
                            + object.kernels().getFirst().name() + " needs. Do without, or use another device");
        }
    }

    synchronized Entry entry(KernelSignature signature) {
        try (Arena arena = Arena.ofConfined()) {
            kernels.add(hardware.api.create(
                    Call.clCreateKernel,
                    handle,
                    arena.allocateFrom(signature.symbol()).address()));
        }
        return new Entry(hardware, kernels.getLast(), signature);
    }

    /** Returns the handles of the kernels that went with it. */
    synchronized List<Long> release() {
        kernels.forEach(kernel -> hardware.api.run(Call.clReleaseKernel, kernel));
        hardware.api.run(Call.clReleaseProgram, handle);
        return kernels;
    }
}
