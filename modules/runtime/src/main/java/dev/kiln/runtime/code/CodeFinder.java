package dev.kiln.runtime.code;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.ObjectReader;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/** Gets the code for one device: asks the resolvers for a binary, and picks the object that suits best. */
public final class CodeFinder {
    private final Driver driver;
    private final DeviceInfo device;
    private final Plugins plugins;

    /** A driver may read every byte to rank an object, which a repeated lookup should not pay for. */
    private final Map<GpuBinary, GpuObject> selected = Collections.synchronizedMap(new WeakHashMap<>());

    public CodeFinder(Driver driver, DeviceInfo device, Plugins plugins) {
        this.driver = driver;
        this.device = device;
        this.plugins = plugins;
    }

    /** Returns those that serve this device, in the order of asking. */
    public List<KernelResolver> resolvers() {
        Optional<KernelResolver> own = driver.ownResolver();
        return own.isPresent() ? List.of(own.get()) : plugins.resolvers();
    }

    public GpuBinary resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        GpuBinary misfit = null;
        for (KernelResolver resolver : resolvers()) {
            Optional<GpuBinary> binary = resolver.resolve(module, target, forDevice(module, options));
            if (binary.isEmpty()) {
                continue;
            }
            if (resolver.priority() <= KernelResolver.COMPILING || fits(binary.get())) {
                return binary.get();
            }
            // Code that was built for other devices serves only to explain the failure, if nothing can compile.
            misfit = binary.get();
        }
        if (misfit != null) {
            return misfit;
        }
        if (module.language().equals(Languages.KILN_FILE)) {
            return GpuBinary.fromBytes(module.bytes());
        }
        for (ObjectReader reader : plugins.readers()) {
            if (reader.languages().contains(module.language())) {
                return GpuBinary.of(module.name(), reader.read(module));
            }
        }
        throw new KilnException("there is no code of " + module.kernel().orElse(module.name()) + " for " + target
                + ", and no compiler is installed. Add the dependency dev.kiln:kiln, or load a binary that was"
                + " compiled earlier" + plugins.failureNote());
    }

    boolean isSelfContained(KernelModule module) {
        return plugins.languages.isSelfContained(module);
    }

    /** Returns the name of the module's kernel in the table of the object that was made from it; "" for the only one. */
    public String kernelName(KernelModule module, GpuObject object) {
        String name = module.kernel().orElse("");
        // A front end that kept one kernel has understood the name, in forms that the kernel table does not know.
        return !name.isEmpty() && object.kernels().size() == 1 && plugins.languages.selectsKernel(module.language())
                ? ""
                : name;
    }

    private CompileOptions forDevice(KernelModule module, CompileOptions options) {
        Format required = driver.requiredFormat(device).orElse(null);
        CompileOptions wanted = required == null || options.isFormatExplicit() ? options : options.withFormat(required);
        if (!wanted.equals(options)) {
            for (ObjectReader reader : plugins.readers()) {
                if (reader.languages().contains(module.language())) {
                    return options;
                }
            }
        }
        return wanted;
    }

    private boolean fits(GpuBinary binary) {
        for (GpuObject object : binary.objects()) {
            if (driver.rank(object, device).fits()) {
                return true;
            }
        }
        return false;
    }

    public GpuObject select(GpuBinary binary) {
        GpuObject object = selected.get(binary);
        if (object == null) {
            object = best(binary);
            selected.put(binary, object);
        }
        return object;
    }

    private GpuObject best(GpuBinary binary) {
        GpuObject best = null;
        int bestScore = -1;
        var misfits = new StringBuilder();
        for (GpuObject object : binary.objects()) {
            Fit fit = driver.rank(object, device);
            if (fit.score() > bestScore) {
                best = object;
                bestScore = fit.score();
            } else if (best == null && driver.ownResolver().isPresent()) {
                throw new KilnException("cannot load the binary '" + binary.name() + "': " + fit.reason());
            } else if (best == null) {
                misfits.append("\n  ").append(object).append(": ").append(fit.reason());
            }
        }
        if (best == null) {
            throw new KilnException(
                    "binary '" + binary.name() + "' has no code for " + device.id() + " (" + device.name()
                            + "), which needs " + device.target() + ". It holds:" + misfits + "\nCompile it for "
                            + device.target() + " too");
        }
        return best;
    }
}
