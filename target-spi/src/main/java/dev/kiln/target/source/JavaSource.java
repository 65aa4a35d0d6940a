package dev.kiln.target.source;

import dev.kiln.target.KernelModule;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A service that says which methods a Java module stands for, and gives their class files. It translates nothing. */
public interface JavaSource {
    /** A kernel's method, and the text of a {@link dev.kiln.target.internal.ValueShape} for each of its arguments. */
    record Entry(String className, String method, String descriptor, List<String> shapes) {}

    /**
     * The kernels of a module.
     *
     * @param classFiles gives the module's and its class path's, by internal name, and null for any other
     */
    record Found(List<Entry> kernels, Function<String, byte @Nullable []> classFiles) {}

    /**
     * Compiles source, with the names of its variables, and picks the kernels as the front end does.
     *
     * @throws dev.kiln.target.CompileException if the module is at fault
     */
    Found open(KernelModule module);
}
