package dev.kiln.frontend.java.bytecode;

import dev.kiln.frontend.java.classpath.ClassPath;
import dev.kiln.frontend.java.classpath.KilnJars;
import dev.kiln.frontend.java.classpath.RunningClass;
import dev.kiln.gpu.Gpu;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the classes of one compile: in the module, on its class path, then by its loader or in Kiln's libraries. */
public final class Classes implements AutoCloseable {
    /** The classes of the JDK and of Kiln cannot change while it runs. */
    private static final Map<ClassDesc, ClassInfo> LIBRARY = new ConcurrentHashMap<>();

    private final KernelModule module;
    private final ClassPath classPath;
    private final Set<Path> filesRead;
    private final Map<String, byte[]> own = new HashMap<>();
    private final Map<ClassDesc, @Nullable ClassInfo> parsed = new HashMap<>();
    private final List<Diagnostic> warnings = new ArrayList<>();
    private boolean live;

    /** A class beside those of the target's tile form, which no loader of the user's need see. */
    private @Nullable Class<?> tileTarget;

    public Classes(KernelModule module, Set<Path> filesRead) {
        this.module = module;
        this.filesRead = filesRead;
        classPath = new ClassPath(module.classPath(), filesRead);
    }

    /** Takes in the module's class file or jar, and returns the internal names of the classes that may hold kernels. */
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
        String name = Names.internal(main.type);
        parsed.put(main.type, main);
        own.put(name, bytes);
        if (module.folder().isPresent()) {
            classPath.addFolderOf(module.folder().get(), name);
        }
        List<String> names = new ArrayList<>(List.of(name));
        for (ClassDesc member : main.nestMembers) {
            names.add(Names.internal(member));
        }
        return names;
    }

    /** Returns one of the module's options. */
    public List<String> option(String key) {
        return module.option(key);
    }

    public void add(String name, byte[] bytes) {
        own.put(name, bytes);
    }

    public void addTileForm(Class<?> target) {
        tileTarget = target;
    }

    /** Returns the loader whose running classes the kernel belongs to, if it was named by a method of one. */
    public @Nullable ClassLoader liveLoader() {
        return live ? module.classLoader().orElse(null) : null;
    }

    /** Finds a class by a name that a user or a jar gave, which may be no class's. */
    public @Nullable ClassInfo find(String internalName) {
        ClassDesc type;
        try {
            type = ClassDesc.ofInternalName(internalName);
        } catch (IllegalArgumentException notAName) {
            return null;
        }
        return find(type);
    }

    public @Nullable ClassInfo find(ClassDesc type) {
        if (type.isClassOrInterface() && !parsed.containsKey(type)) {
            try {
                Class<?> neighbour = neighbourInLibrary(type);
                parsed.put(
                        type,
                        neighbour != null ? findInLibrary(type, neighbour) : parse(type, read(Names.internal(type))));
            } catch (IOException e) {
                throw new CompileException("cannot read class " + Names.display(type) + ": " + e.getMessage(), e);
            }
        }
        return parsed.get(type);
    }

    /** Returns a class, then its superclasses, then all their interfaces, less those of the JDK that it inherits. */
    public List<ClassInfo> lineage(ClassDesc start) {
        List<ClassInfo> found = new ArrayList<>();
        Set<ClassDesc> seen = new LinkedHashSet<>();
        for (ClassInfo info = find(start); info != null && seen.add(info.type); ) {
            found.add(info);
            info = Library.isJdk(info.superclass) ? null : find(info.superclass);
        }
        for (int i = 0; i < found.size(); i++) {
            for (ClassDesc parent : found.get(i).interfaces) {
                ClassInfo info = !Library.isJdk(parent) && seen.add(parent) ? find(parent) : null;
                if (info != null) {
                    found.add(info);
                }
            }
        }
        return found;
    }

    /** Returns the names of the constants of an enum that has been found. */
    public List<String> enumConstants(ClassDesc enumeration) {
        return Objects.requireNonNull(find(enumeration)).enumConstants();
    }

    /** Resolves a method as the JVM does: a class wins over an interface, and an interface over those it extends. */
    public @Nullable MethodInfo method(MethodRef wanted) {
        MethodInfo best = null;
        for (ClassInfo info : lineage(wanted.owner())) {
            MethodInfo method = info.method(wanted.name(), wanted.type());
            if (method != null && (best == null || (best.owner.isInterface && inherits(info.type, best.owner.type)))) {
                best = method;
            }
        }
        return best;
    }

    public boolean inherits(ClassDesc type, ClassDesc ancestor) {
        for (ClassInfo info : lineage(type)) {
            if (info.superclass.equals(ancestor) || info.interfaces.contains(ancestor)) {
                return true;
            }
        }
        return type.equals(ancestor) || ancestor.equals(ConstantDescs.CD_Object);
    }

    public @Nullable FieldInfo field(FieldRef wanted) {
        for (ClassInfo info : lineage(wanted.owner())) {
            FieldInfo field = info.fields.get(wanted.name());
            if (field != null) {
                return field;
            }
        }
        return null;
    }

    /** Returns a class file of the module or its class path. It also works after closing, and leaves nothing open. */
    public synchronized byte @Nullable [] classFile(String internalName) {
        try (classPath) {
            return readOwn(internalName);
        } catch (IOException e) {
            throw new CompileException("cannot read class " + Names.display(internalName) + ": " + e.getMessage(), e);
        }
    }

    private byte @Nullable [] readOwn(String name) throws IOException {
        return own.containsKey(name) ? own.get(name) : classPath.read(name + ".class");
    }

    private byte @Nullable [] read(String name) throws IOException {
        byte[] bytes = readOwn(name);
        ClassLoader loader = module.classLoader().orElse(null);
        if (bytes != null) {
            return bytes;
        }
        if (loader == null) {
            return KilnJars.readLibraryClass(name, filesRead);
        }
        if (!live) {
            return ClassPath.readAll(loader.getResourceAsStream(name + ".class"));
        }
        RunningClass.Contents contents = RunningClass.read(loader, name);
        if (contents.doubt() != null) {
            warnings.add(Diagnostic.warning("the class file of " + Names.display(name) + " was rebuilt "
                    + contents.doubt().consequence + ". Restart the program"));
        }
        return contents.bytes();
    }

    /** Returns a warning for each class that was read and may not be what the JVM runs. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    private @Nullable Class<?> neighbourInLibrary(ClassDesc type) {
        if (Library.contains(type)) {
            return Library.isJdk(type) ? Object.class : Library.isOwn(type) ? Library.class : Gpu.class;
        }
        return tileTarget != null && type.packageName().equals(tileTarget.getPackageName() + ".tile")
                ? tileTarget
                : null;
    }

    private static @Nullable ClassInfo findInLibrary(ClassDesc type, Class<?> neighbour) throws IOException {
        ClassInfo info = LIBRARY.get(type);
        if (info == null) {
            InputStream in = neighbour.getResourceAsStream("/" + Names.internal(type) + ".class");
            info = parse(type, ClassPath.readAll(in));
            if (info != null) {
                LIBRARY.put(type, info);
            }
        }
        return info;
    }

    private static @Nullable ClassInfo parse(ClassDesc type, byte @Nullable [] bytes) {
        ClassInfo info = bytes == null ? null : ClassInfo.parse(Names.internal(type) + ".class", bytes);
        return info != null && info.type.equals(type) ? info : null;
    }

    @Override
    public void close() {
        classPath.close();
    }
}
