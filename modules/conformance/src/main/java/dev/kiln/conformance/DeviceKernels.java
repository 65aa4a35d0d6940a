package dev.kiln.conformance;

import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceModule;
import dev.kiln.runtime.DriverException;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Compiles the kit's kernels, once for each target. */
final class DeviceKernels {
    private static final Map<List<Object>, GpuBinary> COMPILED = new ConcurrentHashMap<>();

    private DeviceKernels() {}

    static GpuBinary binary(Device device, String file, boolean barePointers) {
        return compiled(device, read(file), CompileOptions.defaults().withBarePointers(barePointers));
    }

    /** Compiles one kernel of a file, so that what the others need does not matter. */
    static GpuBinary kernel(Device device, String file, String name) {
        return compiled(device, read(file).withKernel(name), CompileOptions.defaults());
    }

    static GpuBinary method(Device device, Class<?> owner, String name, boolean checks) {
        Method method = Arrays.stream(owner.getDeclaredMethods())
                .filter(declared -> declared.getName().equals(name))
                .findFirst()
                .orElseThrow();
        return compiled(
                device, KernelModule.ofMethod(method), CompileOptions.defaults().withChecks(checks));
    }

    private static GpuBinary compiled(Device device, KernelModule source, CompileOptions options) {
        return COMPILED.computeIfAbsent(
                List.of(device.target(), source, options),
                _ -> GpuBinary.of(source.name(), List.of(compile(device, source, options))));
    }

    /** Returns the installed target that the device's attribute names. */
    static Optional<Target> target(Device device) {
        return ServiceLoader.load(Target.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(target -> target.id().equals(device.target().name()))
                .findFirst();
    }

    private static GpuObject compile(Device device, KernelModule source, CompileOptions options) {
        try (DeviceModule module = device.withOptions(options).load(source)) {
            return module.object();
        } catch (CompileException | DriverException e) {
            throw e;
        } catch (KilnException noResolver) {
            Target target = target(device).orElseThrow(() -> noResolver);
            TargetAttribute attribute = target.normalize(device.target());
            CompileOptions served =
                    target.formats().contains(Format.FATBIN) ? options : options.withFormat(Format.BINARY);
            return target.createObject(
                    target.serialize(translate(source, target, attribute, served), attribute, served),
                    attribute,
                    served);
        }
    }

    static KernelModule translate(
            KernelModule source, Target target, TargetAttribute attribute, CompileOptions options) {
        for (Frontend frontend : ServiceLoader.load(Frontend.class)) {
            if (frontend.languages().contains(source.language())) {
                return frontend.translate(source, target, attribute, options).module();
            }
        }
        return source;
    }

    private static KernelModule read(String file) {
        try (InputStream in = Objects.requireNonNull(DeviceKernels.class.getResourceAsStream("device/" + file), file)) {
            return KernelModule.of("ll", file, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
