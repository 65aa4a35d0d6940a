package dev.kiln.target.spi;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.Fingerprints;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns a source language into one that a target takes, usually portable LLVM IR. Safe for many threads at once. */
public interface Frontend {
    /** Returns a short name, in lower case. */
    String id();

    /** Returns the file extensions that it reads, in lower case. */
    Set<String> languages();

    /**
     * Returns those of its {@link #languages} that cannot include other files. A device resolves such a module once and
     * keeps the answer; for any other, it asks the compiler's cache at each lookup.
     */
    default Set<String> selfContainedLanguages() {
        return Set.of();
    }

    /**
     * Returns whether {@link #translate} keeps only the kernel that {@link KernelModule#kernel} names. A device then takes
     * that kernel without looking the name up, so the name may have a form that the kernel table does not know.
     */
    default boolean selectsKernel() {
        return false;
    }

    /**
     * Returns a module whose bytes and options alone decide the result, so that it can be a cache key and can be sent
     * to a child process. A front end that reads through a class loader gathers what it needs here. It runs before
     * every cache lookup.
     */
    default KernelModule snapshot(KernelModule module, CompileOptions options) {
        return module;
    }

    /** Returns the targets that the source itself names, without running a tool. */
    default List<TargetAttribute> attachedTargets(KernelModule module) {
        return List.of();
    }

    /** Returns text that changes with the front end's build and its tools. It loads and runs nothing. */
    default String fingerprint(CompileOptions options) {
        return Fingerprints.ofCode(getClass());
    }

    /**
     * Translates a snapshot for one target.
     *
     * @throws dev.kiln.target.CompileException if the source is at fault, or a tool is missing or fails
     */
    Translation translate(KernelModule module, Target target, TargetAttribute attribute, CompileOptions options);

    /**
     * Returns the snapshot of a trivial kernel that needs the same classes and tools as this snapshot, and holds nothing
     * of it. A child process compiles that first, so that a timeout does not count the front end's start-up.
     */
    default Optional<KernelModule> sample(KernelModule like) {
        return Optional.empty();
    }

    /** Returns the tools that were looked for, for {@code kiln doctor}. */
    default List<Finding> diagnose(CompileOptions options) {
        return List.of();
    }
}
