package dev.kiln.runtime;

import dev.kiln.runtime.code.CodeFinder;
import dev.kiln.runtime.code.Plugins;
import dev.kiln.runtime.device.InstalledDriver;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The installed drivers and their devices. Safe for many threads at once, and there is nothing to close.
 *
 * <p>A driver loads its native library only when its devices are first asked for, and the answer is kept.
 */
public final class Devices {
    private static final String VARIABLE = "KILN_DEVICE";
    private static final String HOST = "host";

    private final Plugins plugins;
    private final Map<String, InstalledDriver> drivers = new TreeMap<>();

    private Devices(Plugins plugins, List<Driver> found) {
        this.plugins = plugins;
        for (Driver driver : found) {
            String id = idOf(driver);
            InstalledDriver other = id == null ? null : drivers.put(id, new InstalledDriver(driver));
            if (other != null) {
                throw new KilnException("two drivers have the id '" + id + "': "
                        + other.driver.getClass().getName() + " and "
                        + driver.getClass().getName() + ". Remove one");
            }
        }
    }

    private @Nullable String idOf(Driver driver) {
        String name = driver.getClass().getName();
        try {
            if (driver.spiVersion() <= Driver.SPI_VERSION) {
                return driver.id().toLowerCase(Locale.ROOT);
            }
            plugins.fail(name + " needs version " + driver.spiVersion() + " of the driver SPI, but this Kiln has "
                    + Driver.SPI_VERSION);
        } catch (RuntimeException | LinkageError e) {
            plugins.fail(name + " failed: " + e);
        }
        return null;
    }

    /** Finds the drivers and resolvers that Kiln's own class loader sees. */
    public static Devices load() {
        var plugins = new Plugins(Devices.class.getClassLoader(), null);
        return new Devices(plugins, plugins.drivers());
    }

    /**
     * Finds the drivers and resolvers that a class loader sees, and compiles with its targets. One that fails to load is
     * logged and left out.
     *
     * @throws KilnException if two drivers have one id
     */
    public static Devices load(ClassLoader loader) {
        var plugins = new Plugins(Objects.requireNonNull(loader), null);
        return new Devices(plugins, plugins.drivers());
    }

    /** Uses exactly these drivers and resolvers. */
    public static Devices of(List<? extends Driver> drivers, List<? extends KernelResolver> resolvers) {
        return new Devices(new Plugins(Devices.class.getClassLoader(), List.copyOf(resolvers)), List.copyOf(drivers));
    }

    /** Returns the same drivers with these resolvers in place of those that were found. */
    public Devices withResolvers(List<? extends KernelResolver> resolvers) {
        var copy = new Devices(plugins.withResolvers(List.copyOf(resolvers)), List.of());
        copy.drivers.putAll(drivers);
        return copy;
    }

    /** Returns the ids of the drivers, whether or not they have devices. */
    public List<String> drivers() {
        return List.copyOf(drivers.keySet());
    }

    /** Returns every usable device, GPUs first, less those that run only some languages, as {@code jvm} does. */
    public List<DeviceInfo> list() {
        List<DeviceInfo> all = new ArrayList<>();
        List<DeviceInfo> cpus = new ArrayList<>();
        for (InstalledDriver installed : drivers.values()) {
            for (DeviceInfo device : listed(installed)) {
                (device.isGpu() ? all : cpus).add(device);
            }
        }
        all.addAll(cpus);
        return List.copyOf(all);
    }

    /**
     * Returns the device that {@code KILN_DEVICE} names; else the GPU with the most multiprocessors; else the host.
     * A driver may keep its devices out of this choice, as {@code opencl} does.
     *
     * @throws KilnException if there is none, or if the only GPUs are present but unusable
     */
    public DeviceInfo defaultInfo() {
        return defaultInfo(System.getenv(VARIABLE));
    }

    DeviceInfo defaultInfo(@Nullable String named) {
        if (named != null && !named.isBlank()) {
            try {
                return find(named);
            } catch (IllegalArgumentException | KilnException e) {
                throw new KilnException(VARIABLE + "=" + named + ": " + e.getMessage(), e);
            }
        }
        DeviceInfo best = null;
        for (InstalledDriver installed : drivers.values()) {
            if (installed.driver.isGpu() && installed.driver.competesForDefault()) {
                for (DeviceInfo device : listed(installed)) {
                    best = device.isGpu() && (best == null || isBetter(device, best)) ? device : best;
                }
            }
        }
        return best != null ? best : withoutGpu();
    }

    private static boolean isBetter(DeviceInfo a, DeviceInfo b) {
        return a.multiprocessors() == b.multiprocessors()
                ? a.totalMemory() > b.totalMemory()
                : a.multiprocessors() > b.multiprocessors();
    }

    private DeviceInfo withoutGpu() {
        List<DeviceInfo> others = new ArrayList<>();
        for (Map.Entry<String, InstalledDriver> entry : drivers.entrySet()) {
            InstalledDriver installed = entry.getValue();
            if (!installed.driver.competesForDefault()) {
                continue;
            }
            if (installed.discovery().isUnusable() && installed.driver.isGpu()) {
                throw new KilnException("a " + entry.getKey() + " GPU is present but cannot be used: "
                        + installed.discovery().reason() + ". To run on the CPU instead, set " + VARIABLE + "=" + HOST);
            }
            others.addAll(listed(installed));
        }
        for (DeviceInfo other : others) {
            if (other.driver().equals(HOST)) {
                return other;
            }
        }
        others = others.isEmpty() ? list() : others;
        if (others.isEmpty()) {
            var reasons = new StringBuilder();
            drivers.forEach((id, installed) ->
                    reasons.append(id + ": " + installed.discovery().reason() + ". "));
            throw new KilnException("there is no device. " + reasons
                    + "Add the dependency dev.kiln:kiln, which can run kernels on the CPU" + plugins.failureNote());
        }
        return others.getFirst();
    }

    /** Opens the device that {@link #defaultInfo} returns. The caller closes it. */
    public Device openDefault() {
        return openDefault(DeviceOptions.defaults());
    }

    /** Opens the device that {@link #defaultInfo} returns. The caller closes it. */
    public Device openDefault(DeviceOptions options) {
        return open(defaultInfo().id(), options);
    }

    /** Opens {@code NAME[:N]}, such as {@code host} or {@code cuda:1}. The caller closes it. */
    public Device open(String name) {
        return open(name, DeviceOptions.defaults());
    }

    /**
     * Opens {@code NAME[:N]}. The context is created in the background, so a failure to do so is thrown by the first
     * call that needs it. The caller closes the device.
     *
     * @throws IllegalArgumentException if the name is malformed or no driver has it
     * @throws KilnException if the driver has no such device, or the device cannot meet the options
     */
    public Device open(String name, DeviceOptions options) {
        DeviceInfo found = find(name);
        Driver driver = installed(name).driver;
        DeviceInfo info = driver.configure(found, options).orKind(found.isGpu());
        int subgroupSize = options.subgroupSize().orElse(info.subgroupSize());
        if (subgroupSize != info.subgroupSize()) {
            throw new KilnException(
                    info + " has no subgroup size " + subgroupSize + "; its own is " + info.subgroupSize());
        }
        if (options.sanitize() && !info.target().flag(TargetAttribute.SANITIZE)) {
            throw new KilnException(info.id() + " has no sanitizer. Check the kernel on the device " + HOST);
        }
        var finder = new CodeFinder(driver, info, plugins);
        var device = new Device(driver, info, options, finder);
        for (KernelResolver resolver : finder.resolvers()) {
            try {
                resolver.warmUp(info.target());
            } catch (RuntimeException | LinkageError e) {
                LoggerFactory.getLogger(Devices.class)
                        .warn("{} failed to warm up", resolver.getClass().getName(), e);
            }
        }
        return device;
    }

    /** Returns each driver's libraries and devices, or why it has none, for {@code kiln doctor}. */
    public List<Finding> diagnose() {
        List<Finding> findings = new ArrayList<>();
        for (Map.Entry<String, InstalledDriver> entry : drivers.entrySet()) {
            Discovery discovery = entry.getValue().discovery();
            for (DeviceInfo device : discovery.devices()) {
                findings.add(Finding.found(
                        device.id(),
                        device.name() + ", " + device.target() + ", " + (device.totalMemory() >> 20) + " MiB"));
            }
            List<Finding> own = diagnose(entry.getKey(), entry.getValue().driver);
            if (discovery.devices().isEmpty() && !explains(own, discovery)) {
                String remedy = discovery.isUnusable()
                        ? "repair its driver, or set " + VARIABLE
                        : "install the hardware and its driver";
                findings.add(Finding.missing(entry.getKey() + " devices", discovery.reason(), remedy));
            }
            findings.addAll(own);
        }
        for (String failure : plugins.failures()) {
            findings.add(Finding.missing("plug-in", failure, "update or remove it"));
        }
        return List.copyOf(findings);
    }

    private static List<Finding> diagnose(String id, Driver driver) {
        try {
            return List.copyOf(driver.diagnose());
        } catch (RuntimeException | LinkageError e) {
            return List.of(Finding.missing(id + " driver", e.toString(), "update or remove the plug-in"));
        }
    }

    private static boolean explains(List<Finding> findings, Discovery discovery) {
        return findings.stream()
                .anyMatch(finding -> !finding.isFound() && discovery.reason().startsWith(finding.detail()));
    }

    private static List<DeviceInfo> listed(InstalledDriver installed) {
        List<DeviceInfo> found = new ArrayList<>();
        if (installed.driver.ownResolver().isEmpty()) {
            for (DeviceInfo device : installed.discovery().devices()) {
                found.add(device.orKind(installed.driver.isGpu()));
            }
        }
        return found;
    }

    private InstalledDriver installed(String name) {
        String id = name.split(":", 2)[0].strip().toLowerCase(Locale.ROOT);
        InstalledDriver installed = drivers.get(id);
        if (installed == null) {
            throw new IllegalArgumentException(
                    "unknown device '" + name + "'." + Suggestions.didYouMean(id, drivers.keySet())
                            + " The installed drivers are: "
                            + (drivers.isEmpty() ? "none" : String.join(", ", drivers.keySet()))
                            + ". For another, add its plug-in"
                            + plugins.failureNote());
        }
        return installed;
    }

    private DeviceInfo find(String name) {
        InstalledDriver installed = installed(name);
        int colon = name.indexOf(':');
        int index;
        try {
            index = colon < 0 ? 0 : Integer.parseInt(name.substring(colon + 1).strip());
        } catch (NumberFormatException notANumber) {
            index = -1;
        }
        if (index < 0) {
            throw new IllegalArgumentException("a device is written NAME or NAME:N, with N from 0, not '" + name + "'");
        }
        Discovery discovery = installed.discovery();
        if (index >= discovery.devices().size()) {
            throw new KilnException("there is no device '" + name + "': "
                    + (discovery.devices().isEmpty() ? discovery.reason() : "the driver has " + discovery.devices()));
        }
        return discovery.devices().get(index).orKind(installed.driver.isGpu());
    }
}
