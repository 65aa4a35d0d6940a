package dev.kiln.frontend.java.bytecode;

import dev.kiln.gpu.Gpu;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the classes of one compile by their internal names: in the module, on its class path, then by its loader. */
public final class Classes implements AutoCloseable {
    public static final String GPU_PACKAGE = Gpu.class.getPackageName().replace('.', '/') + "/";
    public static final String REMAINDER = Remainder.class.getName().replace('.', '/');

    /** The classes of the JDK and of Kiln cannot change while it runs. */
    private static final Map<String, ClassInfo> LIBRARY = new ConcurrentHashMap<>();

    private final KernelModule module;
    private final ClassPath classPath;
    private final Map<String, byte[]> own = new HashMap<>();
    private final Map<String, @Nullable ClassInfo> parsed = new HashMap<>();
    private boolean live;

    public Classes(KernelModule module, Set<Path> filesRead) {
        this.module = module;
        classPath = new ClassPath(module.classPath(), filesRead);
    }

    public static boolean isJdk(String name) {
        return name.startsWith("java/") || name.startsWith("jdk/internal/") || name.startsWith("[");
    }

    public static boolean isLibrary(String name) {
        return isJdk(name) || name.startsWith(GPU_PACKAGE) || name.equals(REMAINDER);
    }

    /** Takes in the module's class file or jar, and returns the names of the classes that may hold kernels. */
    public List<String> addBytecode() {
        byte[] bytes = module.bytes();
        if (module.language().equals("jar")) {
            Map<String, byte[]> entries = ClassPath.classesOfJar(module.name(), bytes);
            own.putAll(entries);
            return List.copyOf(entries.keySet());
        }
        // A class of the JDK has no loader.
        boolean running = module.classLoader().isPresent() || module.name().startsWith("java.");
        if (bytes.length == 0 && running && module.kernel().isPresent()) {
            live = true;
            return List.of();
        }
        var main = ClassInfo.parse(module.name(), bytes);
        parsed.put(main.name, main);
        if (module.folder().isPresent()) {
            classPath.addFolderOf(module.folder().get(), main.name);
        }
        List<String> names = new ArrayList<>(List.of(main.name));
        names.addAll(main.nestMembers);
        return names;
    }

    public void add(String name, byte[] bytes) {
        own.put(name, bytes);
    }

    /** Returns the loader whose running classes the kernel belongs to, if it was named by a method of one. */
    public @Nullable ClassLoader liveLoader() {
        return live ? module.classLoader().orElse(null) : null;
    }

    public @Nullable ClassInfo find(String name) {
        if (!parsed.containsKey(name)) {
            try {
                parsed.put(name, isLibrary(name) ? findInLibrary(name) : parse(name, read(name)));
            } catch (IOException e) {
                throw new CompileException("cannot read class " + ClassInfo.display(name) + ": " + e.getMessage(), e);
            }
        }
        return parsed.get(name);
    }

    /** Returns a class, then its superclasses, then all their interfaces, less those of the JDK that it inherits. */
    public List<ClassInfo> lineage(String name) {
        List<ClassInfo> found = new ArrayList<>();
        Set<String> seen = new LinkedHashSet<>();
        for (ClassInfo type = find(name); type != null && seen.add(type.name); ) {
            found.add(type);
            type = isJdk(type.superName) ? null : find(type.superName);
        }
        for (int i = 0; i < found.size(); i++) {
            for (String parent : found.get(i).interfaces) {
                ClassInfo type = !isJdk(parent) && seen.add(parent) ? find(parent) : null;
                if (type != null) {
                    found.add(type);
                }
            }
        }
        return found;
    }

    /** Resolves a method as the JVM does: a class wins over an interface, and an interface over those it extends. */
    public @Nullable MethodInfo method(String owner, String name, String descriptor) {
        MethodInfo best = null;
        for (ClassInfo type : lineage(owner)) {
            MethodInfo method = type.methods.get(name + descriptor);
            if (method != null && (best == null || (best.owner.isInterface && inherits(type.name, best.owner.name)))) {
                best = method;
            }
        }
        return best;
    }

    public boolean inherits(String name, String ancestor) {
        for (ClassInfo type : lineage(name)) {
            if (type.name.equals(ancestor) || type.superName.equals(ancestor) || type.interfaces.contains(ancestor)) {
                return true;
            }
        }
        return ancestor.equals("java/lang/Object");
    }

    public ClassInfo.@Nullable Field field(String owner, String name) {
        for (ClassInfo type : lineage(owner)) {
            ClassInfo.Field field = type.fields.get(name);
            if (field != null) {
                return field;
            }
        }
        return null;
    }

    private byte @Nullable [] read(String name) throws IOException {
        byte[] bytes = own.containsKey(name) ? own.get(name) : classPath.read(name + ".class");
        if (bytes == null && module.classLoader().isPresent()) {
            return ClassPath.readAll(module.classLoader().get().getResourceAsStream(name + ".class"));
        }
        return bytes;
    }

    private static @Nullable ClassInfo findInLibrary(String name) throws IOException {
        ClassInfo type = LIBRARY.get(name);
        if (type == null) {
            Class<?> neighbour = isJdk(name) ? Object.class : name.equals(REMAINDER) ? Remainder.class : Gpu.class;
            InputStream in = neighbour.getResourceAsStream("/" + name + ".class");
            type = parse(name, ClassPath.readAll(in));
            if (type != null) {
                LIBRARY.put(name, type);
            }
        }
        return type;
    }

    private static @Nullable ClassInfo parse(String name, byte @Nullable [] bytes) {
        ClassInfo type = bytes == null ? null : ClassInfo.parse(name + ".class", bytes);
        return type != null && type.name.equals(name) ? type : null;
    }

    @Override
    public void close() {
        classPath.close();
    }
}
