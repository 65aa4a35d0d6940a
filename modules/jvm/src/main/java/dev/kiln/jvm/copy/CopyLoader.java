package dev.kiln.jvm.copy;

import dev.kiln.gpu.internal.KernelThread;
import dev.kiln.jvm.bytecode.ClassFiles;
import dev.kiln.jvm.data.World;
import dev.kiln.jvm.schedule.Path;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * Loads a rewritten copy of each of a program's classes, under the same name and with the same lines and variables, so
 * that a debugger's breakpoints hold in it. Rewriting a class in place would clear them. A copy has no static state: it
 * reads and writes the original's.
 */
public final class CopyLoader extends ClassLoader {
    /** Kernels share copies, so that the JIT's work is done once. A loader that is no longer used can still go. */
    private static final List<Map<ClassLoader, SoftReference<CopyLoader>>> KNOWN =
            List.of(new WeakHashMap<>(), new WeakHashMap<>());

    final World originals;
    final World copies = new World(this);
    final Transplants transplants = new Transplants(copies);

    private final Rewriter rewriter;

    private CopyLoader(ClassLoader original, boolean reportsStores) {
        super(null);
        originals = new World(original);
        rewriter = new Rewriter(original, reportsStores);
        for (Class<?> used : List.of(Hooks.class, Path.class)) {
            CopyLoader.class.getModule().addExports(used.getPackageName(), getUnnamedModule());
        }
        KernelThread.exportFormsTo(getUnnamedModule());
    }

    /**
     * Returns the copies of what a loader gives.
     *
     * @param reportsStores whether they tell the launch's memory of each store to an array
     */
    public static synchronized World copiesOf(ClassLoader original, boolean reportsStores) {
        var known = KNOWN.get(reportsStores ? 1 : 0);
        CopyLoader loader = known.containsKey(original) ? known.get(original).get() : null;
        if (loader == null) {
            loader = new CopyLoader(original, reportsStores);
            known.put(original, new SoftReference<>(loader));
        }
        return loader.copies;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (World.isDevice(name)) {
            return Class.forName(name, false, CopyLoader.class.getClassLoader());
        }
        Class<?> original = Class.forName(name, false, originals.loader());
        byte[] bytes = ClassFiles.of(original).orElse(null);
        if (bytes == null) {
            return original;
        }
        Function<byte[], Class<?>> define =
                code -> defineClass(name, code, 0, code.length, original.getProtectionDomain());
        return Agents.ARE_PRESENT
                ? LoadHook.defineAfterAgents(name, bytes, rewriter::rewrite, define)
                : define.apply(rewriter.rewrite(bytes));
    }
}
