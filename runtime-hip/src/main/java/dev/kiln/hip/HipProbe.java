package dev.kiln.hip;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.object.amd.Compatibility;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.DeviceQuery;
import dev.kiln.runtime.nativecall.ForeignBinding;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a look for HIP found.
 *
 * @param rules what each discovered device runs
 */
record HipProbe(@Nullable Calls calls, List<Compatibility> rules, Discovery discovery, Finding finding) {
    private static final String SUBJECT = "HIP runtime";
    private static final String INSTALL =
            "for an AMD GPU, install ROCm (Debian: apt install libamdhip64-dev; conda-forge: hip-runtime-amd)";
    private static final long MAX_THREADS_PER_AXIS = 0xffff_ffffL;

    private static @Nullable HipProbe result;

    /** Looks, the first time. */
    static synchronized HipProbe get() {
        if (result == null) {
            result = look();
        }
        return result;
    }

    private static HipProbe look() {
        ForeignBinding library = HipLibrary.load().orElse(null);
        if (library == null) {
            String detail = HipLibrary.whyNot();
            return none(Discovery.absent(detail + "; " + INSTALL), Finding.missing(SUBJECT, detail, INSTALL));
        }
        try {
            return list(new Calls(library, HipDialect.INSTANCE), library.library());
        } catch (KilnException e) {
            String detail = library.library() + " does not work: " + e.getMessage();
            String remedy = "check that rocminfo works; KILN_DEVICE=host runs kernels on the CPU";
            String reason = detail + "; " + remedy;
            return none(
                    kernelDriver().exists() ? Discovery.unusable(reason) : Discovery.absent(reason),
                    Finding.missing(SUBJECT, detail, remedy));
        }
    }

    private static HipProbe list(Calls calls, String library) {
        int count = count(calls);
        if (count == 0) {
            String reason = kernelDriver().exists() && !kernelDriver().canWrite()
                    ? "this user may not open " + kernelDriver() + "; join the render group"
                    : "HIP is installed, and sees no AMD GPU";
            return none(Discovery.absent(reason), Finding.found(SUBJECT, library));
        }
        calls.run(Call.INIT, 0);
        int version = (int) calls.get(Call.VERSION);
        String versionText = version / 10_000_000 + "." + version / 100_000 % 100;
        List<Compatibility> rules = new ArrayList<>();
        List<DeviceInfo> devices = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            String targetId = targetId(calls, index);
            rules.add(Compatibility.of(targetId, version));
            var device = new DeviceQuery(calls, index);
            devices.add(withLimits(device.describe(HipDriver.ID, rules.getLast().target()), device)
                    .property("target-id", targetId)
                    .property("driver-version", versionText)
                    .build());
        }
        return new HipProbe(
                calls,
                List.copyOf(rules),
                Discovery.of(devices),
                Finding.found(SUBJECT, library + ", HIP " + versionText));
    }

    private static int count(Calls calls) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            int code = calls.attempt(Call.DEVICE_COUNT, count.address());
            if (code == Codes.NO_DEVICE) {
                return 0;
            }
            calls.check(Call.DEVICE_COUNT, code);
            return count.get(JAVA_INT, 0);
        }
    }

    private static String targetId(Calls calls, int index) {
        try (var arena = Arena.ofConfined()) {
            // Room to spare, in case a release has added fields at the end.
            MemorySegment properties = arena.allocate(4L * HipHeader.PROPERTIES_BYTES, Long.BYTES);
            calls.run(Call.DEVICE_PROPERTIES, properties.address(), index);
            return properties.getString(HipHeader.PROPERTIES_ARCH_NAME_OFFSET);
        }
    }

    private static DeviceInfo.Builder withLimits(DeviceInfo.Builder info, DeviceQuery device) {
        return info.multiprocessors(device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))
                .subgroupSize(device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_WARP_SIZE))
                .maxThreadsPerBlock(device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK))
                .maxBlock(
                        device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                        device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                        device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z))
                .maxGrid(
                        device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                        device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                        device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z))
                .maxThreadsPerAxis(MAX_THREADS_PER_AXIS)
                .maxSharedBytes(device.attribute(HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK));
    }

    private static HipProbe none(Discovery discovery, Finding finding) {
        return new HipProbe(null, List.of(), discovery, finding);
    }

    private static File kernelDriver() {
        return new File("/dev/kfd");
    }
}
