package dev.kiln.target.spi;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.tool.Fingerprints;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A code generator: the service behind a target attribute. It must be safe for many threads at once. */
public interface Target {
    /** The version of this SPI. Version 1 is the first. */
    int SPI_VERSION = 1;

    /**
     * Returns {@link #SPI_VERSION}. The constant is compiled into the plug-in, so an older Kiln can refuse a newer
     * plug-in by name.
     */
    int spiVersion();

    /** Returns the name in target attributes, in lower case. */
    String id();

    /** Returns lowercase names that users may write in place of the id, such as a driver's. A warning corrects them. */
    default Set<String> otherNames() {
        return Set.of();
    }

    /** Returns the dialect of the matching MLIR attribute: {@code nvvm} for {@code #nvvm.target}. */
    default Optional<String> mlirDialect() {
        return Optional.empty();
    }

    /** Returns the chips, or nothing if the target has no such notion. */
    List<String> chips();

    /** Returns whether a bare chip is this target's to accept or refuse, even if it is mistyped. */
    default boolean ownsChip(String chip) {
        return chips().contains(chip);
    }

    /** Returns whether a chip is as new as one of the {@link #chips}. By default that list is in order of age. */
    default boolean isChipAtLeast(String chip, String oldest) {
        return chips().indexOf(chip) >= chips().indexOf(oldest);
    }

    /** Returns the most bytes that a kernel's shared variables may take. A front end puts more in dynamic shared memory. */
    default long maxSharedVariableBytes() {
        return Long.MAX_VALUE;
    }

    /** Returns every key and flag. The compiler refuses any other, and any value that is not among the choices. */
    List<TargetOption> options();

    /** Returns the formats. Without {@link Format#FATBIN}, a request for it is served as {@link Format#BINARY}. */
    Set<Format> formats();

    /** Returns the groups of portable operations that the target can compile. */
    Set<PortableOperation> portableOperations();

    /** Returns the languages that {@link #serialize} takes with no front end. */
    default Set<String> languages() {
        return Set.of("ll", "bc");
    }

    /**
     * Checks the chip, fills in the default one, and gives equal targets one spelling. The attribute has this target's
     * id as its name. Doing it twice changes nothing.
     *
     * @throws dev.kiln.target.InvalidTargetException if the chip is unknown, or does not go with a key
     */
    TargetAttribute normalize(TargetAttribute attribute);

    /**
     * Returns text that changes whenever the same request could give other bytes: the plug-in's build, and each tool
     * and library that it would use. It loads and runs nothing, since every cache hit pays for it. The compiler itself
     * covers the source, the attribute, the options and the {@code link} files.
     */
    default String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return Fingerprints.ofCode(getClass());
    }

    /** Starts, in the background, whatever slow loading a compile will need. It never throws. */
    default void warmUp() {}

    /**
     * Compiles a module for a normalised attribute, to the format of the options.
     *
     * @throws dev.kiln.target.CompileException if the module is at fault, or a tool is missing or fails
     */
    Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options);

    /** Wraps serialised code with its properties and kernel table. */
    default GpuObject createObject(Serialized code, TargetAttribute attribute, CompileOptions options) {
        return GpuObject.of(attribute, code.format(), code.bytes(), code.kernels())
                .withProperties(code.properties())
                .withWarnings(code.warnings());
    }

    /** Returns the tools and libraries that were looked for, for {@code kiln doctor}. */
    default List<Finding> diagnose(CompileOptions options) {
        return List.of();
    }
}
