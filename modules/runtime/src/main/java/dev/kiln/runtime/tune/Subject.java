package dev.kiln.runtime.tune;

import dev.kiln.runtime.code.JavaMethod;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.codec.Encoder;
import dev.kiln.target.codec.Option;
import dev.kiln.target.store.DiskStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is tuned: a kernel, its choices and how they are compiled. It is a key, and holds no buffer. Immutable. */
public final class Subject {
    final String name;
    private final Source source;
    private final TargetAttribute target;
    private final CompileOptions options;
    private final Traits traits = new Traits();
    private final int hash;

    /** A module, or else a binary and the kernel's name in it. */
    private record Source(
            @Nullable KernelModule module, @Nullable GpuBinary binary, String kernel) {}

    /** What a loader adds to a kernel. */
    public record Loader(
            TargetAttribute target, CompileOptions options, Map<Integer, Object> constants, List<Settings> choices) {}

    private Subject(String name, Source source, @Nullable Object[] captures, Loader loader) {
        this.name = name;
        this.source = source;
        target = loader.target;
        options = loader.options;
        traits.addArguments(captures);
        traits.addConstants(loader.constants);
        for (Settings choice : loader.choices) {
            traits.addTraits(choice.traits);
        }
        hash = Objects.hash(source, target, options, traits);
    }

    public static Subject of(JavaMethod method, Loader loader) {
        return new Subject(method.name, new Source(method.module, null, ""), method.captures, loader);
    }

    public static Subject of(KernelModule module, Loader loader) {
        return new Subject(module.kernel().orElse(module.name()), new Source(module, null, ""), new Object[0], loader);
    }

    public static Subject of(GpuBinary binary, String kernel, Loader loader) {
        String name = kernel.isEmpty() ? binary.name() : kernel;
        return new Subject(name, new Source(null, binary, kernel), new Object[0], loader);
    }

    boolean allowsCache() {
        return options.cache() && options.stageListeners().isEmpty();
    }

    /** Writes it for another process. Bulky parts are hashed, since a clash could only pick a slower choice. */
    void write(Encoder out) {
        var bulky = new Encoder();
        KernelModule module = source.module;
        if (module != null) {
            bulky.module(module).text(runningClass(module));
        }
        if (source.binary != null) {
            for (GpuObject object : source.binary.objects()) {
                bulky.bytes(object.bytes());
            }
        }
        Option.write(bulky, options, Option.Effect.RESULT);
        traits.write(bulky);
        out.text(name).attribute(target).int64(DiskStore.hash(bulky.toBytes()));
    }

    /** The module of a running method has no bytes, and is named after its class. */
    private static String runningClass(KernelModule module) {
        ClassLoader loader = module.classLoader().orElse(null);
        if (loader == null || module.bytes().length > 0) {
            return "";
        }
        try {
            return ClassFiles.fingerprint(Class.forName(module.name(), false, loader));
        } catch (ClassNotFoundException | LinkageError leftToTheCompiler) {
            return "";
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Subject that
                        && hash == that.hash
                        && source.equals(that.source)
                        && target.equals(that.target)
                        && options.equals(that.options)
                        && traits.equals(that.traits));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
