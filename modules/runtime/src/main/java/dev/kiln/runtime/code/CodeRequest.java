package dev.kiln.runtime.code;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.ObjectKeys;
import dev.kiln.target.source.Shell;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Source, target and options: the key of a lookup in the module cache. Immutable. */
public final class CodeRequest {
    private final CodeFinder finder;
    private final KernelModule module;
    private final TargetAttribute target;
    private final CompileOptions options;
    private final int hash;

    public CodeRequest(
            CodeFinder finder, KernelModule module, TargetAttribute target, CompileOptions options, int settingsHash) {
        this.finder = finder;
        this.module = module;
        this.target = target;
        this.options = options;
        hash = 31 * module.hashCode() + settingsHash;
    }

    GpuObject resolve() {
        return finder.select(finder.resolve(module, target, options));
    }

    boolean allowsCache() {
        return options.cache() && options.stageListeners().isEmpty();
    }

    /** Returns whether the answer can be kept. It cannot if files or data that may change play a part in it. */
    boolean isRepeatable(GpuObject answer) {
        return allowsCache()
                && !answer.properties().containsKey(ObjectKeys.SOURCE_MAY_CHANGE)
                && finder.isSelfContained(module)
                && !Shell.owns(module.classLoader().orElse(null))
                && options.toolOptions().isEmpty()
                && module.option(ModuleKeys.CLASS_PATH).isEmpty()
                && target.values(TargetAttribute.LINK).isEmpty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CodeRequest that
                && hash == that.hash
                && Objects.equals(module, that.module)
                && Objects.equals(target, that.target)
                && Objects.equals(options, that.options);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
