package dev.kiln.target.internal;

import dev.kiln.target.KernelModule;
import java.io.File;

/** Where line information says that a module's source is. */
public record SourcePath(String folder, String file) {
    /** The folder is absolute if the module was read from a file, and otherwise empty. */
    public static SourcePath of(KernelModule module) {
        return module.folder().isEmpty()
                ? new SourcePath("", module.name())
                : new SourcePath(module.folder().get().normalize().toString(), new File(module.name()).getName());
    }

    @Override
    public String toString() {
        return folder.isEmpty() || new File(file).isAbsolute() ? file : new File(folder, file).getPath();
    }
}
