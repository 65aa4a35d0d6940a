package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.opencl.abi.OpenclAbi;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.Parameter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A kernel. OpenCL keeps its arguments in it, so one launch is queued at a time. */
final class Entry {
    private static final int WORK_GROUP_SIZE = 0x11b0;
    private static final int LOCAL_MEMORY = 0x11b2;
    private static final int INDIRECT_HOST_ACCESS = 0x4200;
    private static final int INDIRECT_DEVICE_ACCESS = 0x4201;

    /** PoCL keeps all of a block's local variables on one thread's stack, usually of 8 MiB, and does not check. */
    private static final int CPU_STACK_BYTES = 4 << 20;

    final long handle;
    final int maxThreads;
    final int staticSharedBytes;
    private final Api api;
    private final KernelSignature signature;
    private final boolean flat;

    /** The offset, the global size and the local size, each for three axes. */
    private final MemorySegment range = Arena.ofAuto().allocate(JAVA_LONG, 9);

    Entry(Hardware hardware, long handle, KernelSignature kernel) {
        this.handle = handle;
        api = hardware.api;
        signature = kernel.flattened();
        flat = OpenclAbi.hasFlatBlocks(kernel);
        long stack = hardware.isCpu() ? kernel.number(OpenclAbi.STACK_BYTES).orElse(0) : 0;
        if (stack > CPU_STACK_BYTES) {
            throw new KilnException(kernel.name() + " has " + stack + " bytes of local variables, and a block on "
                    + hardware.name + " has " + CPU_STACK_BYTES + ". Keep them in a buffer");
        }
        long most = api.number(Call.clGetKernelWorkGroupInfo, handle, hardware.id, WORK_GROUP_SIZE);
        maxThreads = (int) Math.min(most, CPU_STACK_BYTES / Math.max(1, stack));
        staticSharedBytes = (int) api.number(Call.clGetKernelWorkGroupInfo, handle, hardware.id, LOCAL_MEMORY);
        // A kernel may find an address in a struct or a buffer.
        range.set(JAVA_INT, 0, 1);
        api.run(Call.clSetKernelExecInfo, handle, INDIRECT_HOST_ACCESS, Integer.BYTES, range.address());
        api.run(Call.clSetKernelExecInfo, handle, INDIRECT_DEVICE_ACCESS, Integer.BYTES, range.address());
    }

    synchronized void launch(long queue, int[] grid, int[] block, int sharedBytes, MemorySegment arguments) {
        List<Parameter> parameters = signature.parameters();
        for (int i = 0; i < parameters.size(); i++) {
            int offset = signature.offset(i);
            if (parameters.get(i).role() == Parameter.Role.POINTER) {
                api.run(Call.clSetKernelArgMemPointerINTEL, handle, i, arguments.get(JAVA_LONG, offset));
            } else {
                api.run(
                        Call.clSetKernelArg,
                        handle,
                        i,
                        Math.max(1, parameters.get(i).size()),
                        arguments.address() + offset);
            }
        }
        api.run(Call.clSetKernelArg, handle, parameters.size(), Math.max(sharedBytes, Program.LEAST_SHARED_BYTES), 0);
        for (int axis = 0; axis < 3; axis++) {
            long local = !flat ? block[axis] : axis == 0 ? (long) block[0] * block[1] * block[2] : 1;
            range.setAtIndex(JAVA_LONG, axis, flat && axis > 0 ? block[axis - 1] : 0);
            range.setAtIndex(JAVA_LONG, 3 + axis, local * grid[axis]);
            range.setAtIndex(JAVA_LONG, 6 + axis, local);
        }
        long offsets = range.address();
        api.run(Call.clEnqueueNDRangeKernel, queue, handle, 3, offsets, offsets + 24, offsets + 48, 0, 0, 0);
    }
}
