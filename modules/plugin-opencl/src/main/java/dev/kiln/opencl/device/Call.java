package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.util.Arrays;

/** The functions of OpenCL that the driver calls. Each has its C types, result first: I for 32 bits, and L for 64. */
enum Call {
    clGetPlatformIDs("I:ILL"),
    clGetPlatformInfo("I:LILLL"),
    clGetDeviceIDs("I:LLILL"),
    clGetDeviceInfo("I:LILLL"),
    clGetExtensionFunctionAddressForPlatform("L:LL"),
    clCreateContext("L:LILLLL"),
    clReleaseContext("I:L"),
    clCreateCommandQueue("L:LLLL"),
    clReleaseCommandQueue("I:L"),
    clFlush("I:L"),
    clFinish("I:L"),
    clEnqueueMarkerWithWaitList("I:LILL"),
    clEnqueueBarrierWithWaitList("I:LILL"),
    clWaitForEvents("I:IL"),
    clGetEventInfo("I:LILLL"),
    clGetEventProfilingInfo("I:LILLL"),
    clRetainEvent("I:L"),
    clReleaseEvent("I:L"),
    clCreateProgramWithIL("L:LLLL"),
    clCreateProgramWithBinary("L:LILLLLL"),
    clGetProgramInfo("I:LILLL"),
    clBuildProgram("I:LILLLL"),
    clGetProgramBuildInfo("I:LLILLL"),
    clReleaseProgram("I:L"),
    clCreateKernel("L:LLL"),
    clReleaseKernel("I:L"),
    clGetKernelWorkGroupInfo("I:LLILLL"),
    clSetKernelExecInfo("I:LILL"),
    clSetKernelArg("I:LILL"),
    clEnqueueNDRangeKernel("I:LLILLLILL"),
    clHostMemAllocINTEL("L:LLLIL"),
    clDeviceMemAllocINTEL("L:LLLLIL"),
    clMemFreeINTEL("I:LL"),
    clSetKernelArgMemPointerINTEL("I:LIL"),
    clEnqueueMemFillINTEL("I:LLLLLILL"),
    clEnqueueMemcpyINTEL("I:LILLLILL");

    private final String types;

    Call(String types) {
        this.types = types;
    }

    /** Returns whether each platform has its own, which the loader does not export. */
    boolean isExtension() {
        return name().endsWith("INTEL");
    }

    FunctionDescriptor descriptor() {
        MemoryLayout[] all = types.replace(":", "")
                .chars()
                .mapToObj(type -> type == 'I' ? JAVA_INT : JAVA_LONG)
                .toArray(MemoryLayout[]::new);
        return FunctionDescriptor.of(all[0], Arrays.copyOfRange(all, 1, all.length));
    }
}
