package dev.kiln.runtime.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.ValueShape;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.slf4j.LoggerFactory;

/**
 * Finds Java kernels that were compiled at build time, among the resources of the method's class loader. A build tool
 * writes each one, {@linkplain #stamp stamped}, under its {@link #resourceName}. Safe for many threads at once.
 *
 * <p>A binary is passed over if a class that went into it has changed, if it is for other objects or constants, or if the caller asks for options or target
 * flags that it was not built with. Default options take whatever was built.
 */
public final class PrebuiltKernels implements KernelResolver {
    private static final String CLASSES = "java-classes";
    private static final String CHECKS = "java-checks";
    private static final String LINE_INFO = "line-info";

    /** For {@link java.util.ServiceLoader}. */
    public PrebuiltKernels() {}

    /**
     * Returns the resource for a module from {@link KernelModule#ofMethod}, such as
     * {@code META-INF/kiln/methods/com.example.Saxpy/saxpy-1a2b3c4d.kiln}. The digits tell overloads apart, and
     * more of them the objects and constants that it is compiled for.
     *
     * @throws IllegalArgumentException if the module does not name a class, a method and a descriptor
     */
    public static String resourceName(KernelModule method) {
        String kernel = method.kernel().orElse("");
        if (!isMethod(kernel)) {
            throw new IllegalArgumentException("'" + kernel + "' is not of the form CLASS#METHOD(DESCRIPTOR)");
        }
        int descriptor = kernel.indexOf('(');
        List<String> shapes = method.option(ValueShape.KEY);
        return "META-INF/kiln/methods/" + kernel.substring(0, descriptor).replace('#', '/') + "-"
                + Integer.toHexString(kernel.substring(descriptor).hashCode())
                + (shapes.isEmpty() ? "" : "-" + digest(ValueShape.join(shapes))) + ".kiln";
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    /**
     * Records what a binary was made from.
     *
     * @param classFiles the resources that the compile read through the loader, such as {@code com/example/Saxpy.class}
     */
    public static GpuBinary stamp(
            GpuBinary binary, CompileOptions options, ClassLoader loader, Collection<String> classFiles) {
        var lines = new StringJoiner("\n");
        for (String file : new TreeSet<>(classFiles)) {
            lines.add(checksum(loader, file) + " " + file);
        }
        var properties = new HashMap<>(Map.of(CLASSES, lines.toString(), CHECKS, Boolean.toString(options.checks())));
        if (options.lineInfo()) {
            properties.put(LINE_INFO, "true");
        }
        return binary.withProperties(properties);
    }

    @Override
    public int priority() {
        return PREBUILT;
    }

    @Override
    public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        ClassLoader loader = module.classLoader().orElse(null);
        if (loader == null || !isMethod(module.kernel().orElse("")) || module.bytes().length > 0) {
            return Optional.empty();
        }
        if (!module.option(ModuleKeys.CONSTANT).isEmpty()) {
            return Optional.empty();
        }
        Optional<GpuBinary> own = find(loader, resourceName(module), module, target, options);
        if (own.isPresent() || module.option(ValueShape.KEY).isEmpty()) {
            return own;
        }
        // The shapes that the method's declared types imply may be the very ones.
        return find(loader, resourceName(module.withOption(ValueShape.KEY, List.of())), module, target, options);
    }

    private static Optional<GpuBinary> find(
            ClassLoader loader, String resource, KernelModule module, TargetAttribute target, CompileOptions options) {
        byte[] bytes = read(loader, resource).orElse(null);
        if (bytes == null) {
            return Optional.empty();
        }
        GpuBinary binary;
        try {
            binary = GpuBinary.fromBytes(bytes);
        } catch (InvalidBinaryException e) {
            throw new InvalidBinaryException(resource + ": " + e.getMessage());
        }
        if (!hasShapes(binary, module.option(ValueShape.KEY))
                || !isCurrent(binary, loader, resource)
                || !suits(binary, options)) {
            return Optional.empty();
        }
        List<GpuObject> objects = new ArrayList<>();
        for (GpuObject object : binary.objects()) {
            if (object.target()
                    .options()
                    .entrySet()
                    .containsAll(target.options().entrySet())) {
                objects.add(object);
            }
        }
        return objects.isEmpty() ? Optional.empty() : Optional.of(GpuBinary.of(binary.name(), objects));
    }

    private static boolean isMethod(String kernel) {
        return kernel.indexOf('#') > 0 && kernel.indexOf('(') > kernel.indexOf('#');
    }

    private static boolean hasShapes(GpuBinary binary, List<String> wanted) {
        for (GpuObject object : binary.objects()) {
            for (KernelSignature kernel : object.kernels()) {
                if (!wanted.isEmpty()
                        && !ValueShape.join(wanted).equals(kernel.properties().get(ValueShape.KEY))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean suits(GpuBinary binary, CompileOptions options) {
        CompileOptions defaults = CompileOptions.defaults();
        return (options.checks() || "false".equals(binary.properties().get(CHECKS)))
                && (!options.lineInfo() || binary.properties().containsKey(LINE_INFO))
                && options.format().compareTo(Format.BINARY) >= 0
                && options.optLevel() == defaults.optLevel()
                && options.assembler().equals(defaults.assembler())
                && options.toolOptions().isEmpty()
                && options.stageListeners().isEmpty();
    }

    private static boolean isCurrent(GpuBinary binary, ClassLoader loader, String resource) {
        for (String line : binary.properties().getOrDefault(CLASSES, "").split("\n", -1)) {
            String file = line.substring(line.indexOf(' ') + 1);
            if (!line.equals(checksum(loader, file) + " " + file)) {
                LoggerFactory.getLogger(PrebuiltKernels.class)
                        .warn("{} is not used, because {} has changed. Build the project again", resource, file);
                return false;
            }
        }
        return true;
    }

    private static String checksum(ClassLoader loader, String file) {
        byte[] bytes = read(loader, file).orElse(null);
        if (bytes == null) {
            return "absent";
        }
        var crc = new CRC32C();
        crc.update(bytes);
        return bytes.length + ":" + Long.toHexString(crc.getValue());
    }

    private static Optional<byte[]> read(ClassLoader loader, String resource) {
        try (InputStream in = loader.getResourceAsStream(resource)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new KilnException("cannot read the resource " + resource + ": " + e.getMessage(), e);
        }
    }
}
