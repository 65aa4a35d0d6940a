package dev.kiln.cuda;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.DeviceQuery;
import dev.kiln.runtime.nativecall.ForeignBinding;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.Platform;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a look for the driver found. It goes through {@code java.lang.foreign}, so a machine with no GPU never pays for
 * the preset.
 */
record CudaProbe(@Nullable Cuda cuda, Discovery discovery, Finding finding) {
    static final String LIBRARY = Platform.isWindows() ? "nvcuda.dll" : "libcuda.so.1";

    private static final String SUBJECT = "CUDA driver";

    private static @Nullable CudaProbe result;

    /** Looks, the first time. */
    static synchronized CudaProbe get() {
        if (result == null) {
            try {
                result = look();
            } catch (KilnException e) {
                result = failed(
                        true, String.valueOf(e.getMessage()), "KILN_DEVICE=host runs kernels on the CPU meanwhile");
            }
        }
        return result;
    }

    /** Returns the driver, and throws {@link KilnException} with the reason if it has no device. */
    Cuda require() {
        if (cuda == null) {
            throw new KilnException(finding.toString());
        }
        return cuda;
    }

    private static CudaProbe look() {
        ForeignBinding library =
                ForeignBinding.load(LIBRARY, CudaDialect.INSTANCE).orElse(null);
        if (library == null) {
            return failed(
                    hasKernelDriver(),
                    LIBRARY + " was not found by the system's loader",
                    "with an NVIDIA GPU, install its driver (Debian: apt install nvidia-driver), or give the container the GPU");
        }
        var calls = new Calls(library, CudaDialect.INSTANCE);
        int code = calls.attempt(Call.INIT, 0);
        if (code != Codes.SUCCESS) {
            return refused(calls, code);
        }
        int version = (int) calls.get(Call.VERSION);
        int count = (int) calls.get(Call.DEVICE_COUNT);
        if (count == 0) {
            return refused(calls, Codes.NO_DEVICE);
        }
        List<DeviceInfo> devices = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            devices.add(CudaDevices.describe(new DeviceQuery(calls, index), version));
        }
        return new CudaProbe(
                new Cuda(calls, version, devices),
                Discovery.of(devices),
                Finding.found(SUBJECT, LIBRARY + ", for CUDA " + Cuda.versionText(version)));
    }

    private static CudaProbe refused(Calls calls, int code) {
        String error = calls.describe(Call.INIT, code);
        return switch (code) {
            case Codes.NO_DEVICE ->
                failed(false, "the driver is installed, and sees no GPU", "check nvidia-smi and CUDA_VISIBLE_DEVICES");
            case CudaHeader.CUDA_ERROR_STUB_LIBRARY ->
                failed(
                        hasKernelDriver(),
                        LIBRARY + " is the toolkit's stub, which is only for linking: " + error,
                        "take the stubs folder off LD_LIBRARY_PATH");
            case CudaHeader.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, CudaHeader.CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE ->
                failed(
                        true,
                        LIBRARY + " does not match the driver's kernel module: " + error,
                        "reboot if the driver was updated, and take any compat folder off LD_LIBRARY_PATH");
            default -> failed(true, error, "check that nvidia-smi works; KILN_DEVICE=host runs kernels on the CPU");
        };
    }

    private static CudaProbe failed(boolean hasGpu, String detail, String remedy) {
        String reason = detail + "; " + remedy;
        return new CudaProbe(
                null,
                hasGpu ? Discovery.unusable(reason) : Discovery.absent(reason),
                Finding.missing(SUBJECT, detail, remedy));
    }

    private static boolean hasKernelDriver() {
        return new File("/dev/nvidiactl").exists();
    }
}
