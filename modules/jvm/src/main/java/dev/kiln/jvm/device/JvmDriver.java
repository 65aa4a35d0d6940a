package dev.kiln.jvm.device;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The driver {@code jvm}, whose one device runs the bytecode of Java kernels. It needs no compiler. */
public final class JvmDriver implements Driver, KernelResolver {
    static final String NAME = "jvm";

    /** The key of the target that has the seed. */
    static final String SEED = "seed";

    private static final String SEED_VARIABLE = "KILN_SCHEDULE_SEED";

    // The host's limits, so that a kernel can move between the two.
    private static final int MAX_THREADS = 1024;
    private static final int MAX_SHARED_BYTES = 228 << 10;

    /** Loads nothing. */
    public JvmDriver() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return NAME;
    }

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public Optional<KernelResolver> ownResolver() {
        return Optional.of(this);
    }

    @Override
    public Discovery discover() {
        String name = "Java " + Runtime.version().feature() + ", for debugging Java kernels";
        return Discovery.of(List.of(DeviceInfo.builder(NAME, 0, name, TargetAttribute.of(NAME, ""))
                // A launch copies its arrays to the heap.
                .totalMemory(Runtime.getRuntime().maxMemory())
                .multiprocessors(1)
                .subgroupSize(32)
                .maxThreadsPerBlock(MAX_THREADS)
                .maxSharedBytes(MAX_SHARED_BYTES)
                .blocksMayWait(true)
                .build()));
    }

    @Override
    public DeviceInfo configure(DeviceInfo device, DeviceOptions options) {
        DeviceInfo.Builder changed = device.toBuilder();
        if (options.subgroupSize().orElse(0) == 64) {
            changed.subgroupSize(64);
        }
        OptionalLong seed = options.scheduleSeed().isPresent() ? options.scheduleSeed() : seedOfEnvironment();
        if (seed.isPresent()) {
            changed.target(device.target().with(SEED, Long.toString(seed.getAsLong())));
        }
        return changed.build();
    }

    private static OptionalLong seedOfEnvironment() {
        String text = System.getenv(SEED_VARIABLE);
        try {
            return text == null || text.isBlank()
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(text.strip()));
        } catch (NumberFormatException e) {
            throw new KilnException(SEED_VARIABLE + "=" + text + " is no seed. Give a whole number, or unset it", e);
        }
    }

    @Override
    public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        return Optional.of(GpuBinary.of(module.name(), List.of(Programs.objectOf(module, target))));
    }

    @Override
    public Fit rank(GpuObject object, DeviceInfo device) {
        return Programs.in(object) != null ? Fit.of(0) : Fit.none(Programs.onlyBytecode("compiled code"));
    }

    @Override
    public DeviceContext open(DeviceInfo device) {
        return new JvmContext(device);
    }
}
