package dev.kiln.frontend.cpp.errors;

import dev.kiln.frontend.cpp.source.CudaToolkit;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.Diagnostic;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds to a compiler's error what the compiler cannot know: which package has a header, and what Kiln refuses. */
public final class Remedies {
    private static final Pattern MISSING_HEADER =
            Pattern.compile("^'([^'\\n]+)' file not found|^([^\\n]+): No such file or directory");
    private static final Pattern DEVICE_LAUNCH = Pattern.compile("(reference|call) to __global__ function"
            + "|(ConfigureCall|PushCallConfiguration)' in __(device|global)__"
            + "|requires separate compilation mode|calling a __global__ function");

    private static final Pattern VENDORS_NAME =
            Pattern.compile("^(use of undeclared identifier|unknown type name) '(cuda|hip|CU|tex|surf)");
    private static final Pattern ROCM_HEADER =
            Pattern.compile("(roc|hip)(prim|cub|thrust|rand|blas|fft|sparse|solver|wmma)\\b");

    /** An NVIDIA library, how the names of its headers start, and the conda package that has them. */
    private record Library(String name, String prefix, String condaPackage) {}

    private static final List<Library> LIBRARIES = List.of(
            new Library("cuBLAS", "cublas", "libcublas-dev"),
            new Library("cuRAND", "curand", "libcurand-dev"),
            new Library("cuFFT", "cufft", "libcufft-dev"),
            new Library("cuSPARSE", "cusparse", "libcusparse-dev"),
            new Library("cuSOLVER", "cusolver", "libcusolver-dev"),
            new Library("cuDNN", "cudnn", "cudnn"),
            new Library("NCCL", "nccl", "nccl"),
            new Library("NPP", "npp", "libnpp-dev"),
            new Library("nvJPEG", "nvjpeg", "libnvjpeg-dev"),
            new Library("NVRTC", "nvrtc.h", "cuda-nvrtc-dev"),
            new Library("NVML", "nvml.h", "cuda-nvml-dev"),
            new Library("NVTX", "nvtx3/", "cuda-nvtx-dev"),
            new Library("the profiler's API", "cuda_profiler_api.h", "cuda-profiler-api"),
            new Library("CUB", "cub/", "cuda-cccl"),
            new Library("Thrust", "thrust/", "cuda-cccl"),
            new Library("libcu++", "cuda/", "cuda-cccl"));

    private static final Pattern TOOLKIT_HEADER = Pattern.compile("mma\\.h|cooperative_groups/.*|cuda_("
            + "fp\\d|pipeline|awbarrier|occupancy|\\w+_interop|device_runtime)\\w*\\.h|cudaTypedefs\\.h|nv/target");

    private Remedies() {}

    /** Returns the header that an error says is missing. A compiler reads no further after one. */
    public static Optional<String> missingHeader(Diagnostic error) {
        Matcher missing = MISSING_HEADER.matcher(error.message());
        return missing.find()
                ? Optional.of(missing.group(1) != null ? missing.group(1) : missing.group(2))
                : Optional.empty();
    }

    public static Diagnostic explain(Diagnostic error, Request request) {
        if (DEVICE_LAUNCH.matcher(error.message()).find()) {
            return withLine(
                    error,
                    "Kiln does not support dynamic parallelism: only the host can launch a kernel."
                            + " Launch it from Java, or move its body to a __device__ function");
        }
        if (!request.isForNvidia() && VENDORS_NAME.matcher(error.message()).find()) {
            return withLine(
                    error,
                    "Kiln's headers lack this name, and only host functions get a stand-in for it. Textures, surfaces and the"
                            + " like need an NVIDIA target and the toolkit. Put other uses under #ifndef __KILN__");
        }
        return missingHeader(error)
                .map(header -> withLine(error, forHeader(header, request)))
                .orElse(error);
    }

    public static Diagnostic withLine(Diagnostic error, String line) {
        return Place.of(error).say(error, error.message() + "\n" + line);
    }

    private static String forHeader(String header, Request request) {
        if (ROCM_HEADER.matcher(header).lookingAt()) {
            return "It is part of one of ROCm's libraries, which Kiln's headers do not stand in for."
                    + " Install ROCm, compile the file with hipcc --genco, and give Kiln the result";
        }
        Optional<Library> library = LIBRARIES.stream()
                .filter(candidate -> header.startsWith(candidate.prefix))
                .findFirst();
        if (library.isEmpty() && !TOOLKIT_HEADER.matcher(header).matches()) {
            return "Add its folder with -I"
                    + (header.contains(".") ? "" : ". Standard C++ headers need libstdc++ (apt install g++)");
        }
        String owner = "It is part of " + library.map(Library::name).orElse("the CUDA toolkit");
        if (!request.suitsToolkit()) {
            return owner + ", which serves only .cu files on NVIDIA targets. For others, do without it";
        }
        return owner + ". To get it, "
                + library.map(found -> "run: conda install -c conda-forge " + found.condaPackage)
                        .orElse(CudaToolkit.INSTALL_HEADERS)
                + ". If it is installed, add its folder with -I";
    }
}
