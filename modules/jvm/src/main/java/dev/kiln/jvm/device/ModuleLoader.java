package dev.kiln.jvm.device;

import dev.kiln.jvm.bytecode.ClassFiles;
import dev.kiln.jvm.data.World;
import dev.kiln.target.KernelModule;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Loads the classes of a file, or of bytes, before any of the same name that the program has. */
final class ModuleLoader extends ClassLoader {
    private static final String SUFFIX = ".class";

    private final Function<String, byte @Nullable []> classFiles;
    private final ProtectionDomain domain;
    private final Set<String> packages = new HashSet<>();

    ModuleLoader(KernelModule module, Function<String, byte @Nullable []> classFiles, ClassLoader parent) {
        super(parent);
        this.classFiles = classFiles;
        setDefaultAssertionStatus(true);
        try {
            // A coverage tool passes over classes that come from nowhere.
            URL location = module.folder().orElse(Path.of("")).toUri().toURL();
            domain = new ProtectionDomain(new CodeSource(location, (CodeSigner[]) null), null);
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (findLoadedClass(name) != null || name.startsWith("java.") || World.isDevice(name)) {
            return super.loadClass(name, resolve);
        }
        byte[] bytes = classFiles.apply(name.replace('.', '/'));
        // Classes of one package can use each other only if one loader defines them.
        if (bytes == null && packages.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))))) {
            bytes = ClassFiles.of(getParent().loadClass(name)).orElse(null);
        }
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> type = defineClass(name, bytes, 0, bytes.length, domain);
        packages.add(type.getPackageName());
        return type;
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] bytes =
                name.endsWith(SUFFIX) ? classFiles.apply(name.substring(0, name.length() - SUFFIX.length())) : null;
        return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes);
    }
}
