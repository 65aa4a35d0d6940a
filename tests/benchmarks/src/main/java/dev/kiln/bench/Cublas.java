package dev.kiln.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import org.opentest4j.TestAbortedException;

/** cuBLAS on a device's stream, in its default mode, which multiplies floats as they are and not as TF32. */
@SuppressWarnings("restricted")
final class Cublas implements AutoCloseable {
    private static final int CUDA_R_16BF = 14;
    private static final int CUBLAS_COMPUTE_32F = 68;
    private static final int CUBLAS_GEMM_DEFAULT = -1;

    private final SymbolLookup library;
    private final MethodHandle sgemm;
    private final MethodHandle gemm;
    private final long handle;
    private final MemorySegment one = Arena.ofAuto().allocateFrom(JAVA_FLOAT, 1);
    private final MemorySegment zero = Arena.ofAuto().allocateFrom(JAVA_FLOAT, 0);

    Cublas(Device device) {
        try {
            library = SymbolLookup.libraryLookup("libcublas.so", Arena.global());
        } catch (IllegalArgumentException absent) {
            throw new TestAbortedException("needs libcublas.so on the library path", absent);
        }
        MemorySegment created = Arena.ofAuto().allocate(JAVA_LONG);
        call(function("cublasCreate_v2", ADDRESS), created);
        handle = created.get(JAVA_LONG, 0);
        call(
                function("cublasSetStream_v2", JAVA_LONG, JAVA_LONG),
                handle,
                device.stream().handle());
        sgemm = function(
                "cublasSgemm_v2",
                JAVA_LONG,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                ADDRESS,
                JAVA_LONG,
                JAVA_INT,
                JAVA_LONG,
                JAVA_INT,
                ADDRESS,
                JAVA_LONG,
                JAVA_INT);
        gemm = function(
                "cublasGemmEx",
                JAVA_LONG,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                ADDRESS,
                JAVA_LONG,
                JAVA_INT,
                JAVA_INT,
                JAVA_LONG,
                JAVA_INT,
                JAVA_INT,
                ADDRESS,
                JAVA_LONG,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                JAVA_INT);
    }

    /** Sets {@code c = a * b} for row-major matrices of f32 or bf16, of side n. cuBLAS is column-major, so the factors change places. */
    void multiply(int n, Buffer a, Buffer b, Buffer c) {
        if (a.type() == ElementType.F32) {
            call(sgemm, handle, 0, 0, n, n, n, one, b.address(), n, a.address(), n, zero, c.address(), n);
        } else {
            multiplyBf16(n, a.address(), b.address(), c.address());
        }
    }

    /** The call is exact, since boxing its arguments would take longer than a small product. */
    private void multiplyBf16(int n, long a, long b, long c) {
        int type = CUDA_R_16BF;
        int status;
        try {
            status = (int) gemm.invokeExact(
                    handle,
                    0,
                    0,
                    n,
                    n,
                    n,
                    one,
                    b,
                    type,
                    n,
                    a,
                    type,
                    n,
                    zero,
                    c,
                    type,
                    n,
                    CUBLAS_COMPUTE_32F,
                    CUBLAS_GEMM_DEFAULT);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (status != 0) {
            throw new IllegalStateException("cuBLAS gives the status " + status);
        }
    }

    private MethodHandle function(String name, MemoryLayout... parameters) {
        return Linker.nativeLinker()
                .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }

    private static void call(MethodHandle function, Object... arguments) {
        Bench.call("cuBLAS", function, arguments);
    }

    @Override
    public void close() {
        call(function("cublasDestroy_v2", JAVA_LONG), handle);
    }
}
