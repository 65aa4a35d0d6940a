package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.Dialect;
import dev.kiln.runtime.nativecall.Natives;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** The names and errors of {@code libcuda}. */
final class CudaDialect implements Dialect {
    static final CudaDialect INSTANCE = new CudaDialect();

    private CudaDialect() {}

    @Override
    public List<String> symbols(Call call) {
        CudaFunction function = CudaFunction.of(call);
        return function == null ? List.of() : function.symbols();
    }

    @Override
    public Optional<String> explain(Binding binding, Call question, int code) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(JAVA_LONG);
            boolean known = (int) binding.call(question, code, text.address()) == Codes.SUCCESS;
            return known ? Natives.string(text.get(JAVA_LONG, 0)) : Optional.empty();
        }
    }

    @Override
    public boolean losesDevice(Call call, int code) {
        return switch (code) {
            case CudaHeader.CUDA_ERROR_ECC_UNCORRECTABLE,
                    CudaHeader.CUDA_ERROR_CONTAINED,
                    CudaHeader.CUDA_ERROR_ILLEGAL_ADDRESS,
                    CudaHeader.CUDA_ERROR_LAUNCH_TIMEOUT,
                    CudaHeader.CUDA_ERROR_CONTEXT_IS_DESTROYED,
                    CudaHeader.CUDA_ERROR_ASSERT,
                    CudaHeader.CUDA_ERROR_HARDWARE_STACK_ERROR,
                    CudaHeader.CUDA_ERROR_ILLEGAL_INSTRUCTION,
                    CudaHeader.CUDA_ERROR_MISALIGNED_ADDRESS,
                    CudaHeader.CUDA_ERROR_INVALID_ADDRESS_SPACE,
                    CudaHeader.CUDA_ERROR_INVALID_PC,
                    CudaHeader.CUDA_ERROR_LAUNCH_FAILED,
                    CudaHeader.CUDA_ERROR_TENSOR_MEMORY_LEAK,
                    CudaHeader.CUDA_ERROR_MPS_CLIENT_TERMINATED,
                    CudaHeader.CUDA_ERROR_EXTERNAL_DEVICE -> true;
            default -> false;
        };
    }
}
