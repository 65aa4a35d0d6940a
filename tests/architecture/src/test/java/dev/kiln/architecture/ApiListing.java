package dev.kiln.architecture;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what Kiln's modules export to everyone, one fact a line. */
final class ApiListing {
    private final SortedSet<String> lines = new TreeSet<>();

    private ApiListing() {}

    static SortedSet<String> ofClassPath() throws IOException, ReflectiveOperationException {
        var listing = new ApiListing();
        for (ModuleReference module : modules()) {
            listing.addModule(module);
        }
        return listing.lines;
    }

    /** Returns Kiln's modules on the class path. */
    static List<ModuleReference> modules() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(path -> path.endsWith("classes")
                        || String.valueOf(path.getFileName()).startsWith("kiln"))
                .flatMap(path -> ModuleFinder.of(path).findAll().stream())
                .toList();
    }

    static Set<String> exportedPackages(ModuleDescriptor descriptor) {
        return descriptor.exports().stream()
                .filter(exports -> !exports.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(Collectors.toSet());
    }

    private void addModule(ModuleReference module) throws IOException, ReflectiveOperationException {
        ModuleDescriptor descriptor = module.descriptor();
        Set<String> exported = exportedPackages(descriptor);
        exported.forEach(name -> lines.add(name + ": exported by module " + descriptor.name()));
        List<String> files;
        try (ModuleReader reader = module.open();
                Stream<String> names = reader.list()) {
            files = names.filter(name -> name.endsWith(".class") && name.contains("/"))
                    .toList();
        }
        for (String file : files) {
            String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
            if (exported.contains(name.substring(0, name.lastIndexOf('.')))) {
                addType(Class.forName(name, false, ApiListing.class.getClassLoader()));
            }
        }
    }

    private void addType(Class<?> type) throws IllegalAccessException {
        for (Class<?> outer = type; outer != null; outer = outer.getEnclosingClass()) {
            if (!isVisible(outer.getModifiers())) {
                return;
            }
        }
        add(type, type.toGenericString());
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Arrays.stream(type.getGenericInterfaces()))
                .map(Type::getTypeName)
                .filter(name -> !name.equals("java.lang.Object"))
                .forEach(name -> add(type, "is a " + name));
        for (Field field : type.getDeclaredFields()) {
            if (isApi(field)) {
                // Callers copy these values, or store data under them.
                boolean constant = Modifier.isStatic(field.getModifiers()) && field.getType() == String.class;
                add(type, field.toGenericString() + (constant ? " = \"" + field.get(null) + "\"" : ""));
            }
        }
        Stream.<Executable>concat(
                        Arrays.stream(type.getDeclaredConstructors()), Arrays.stream(type.getDeclaredMethods()))
                .filter(ApiListing::isApi)
                .forEach(member -> add(type, member.toGenericString()));
    }

    private void add(Class<?> type, String fact) {
        String brief =
                fact.replace(type.getName() + ".", "").replace("public ", "").replace("synchronized ", "");
        lines.add(type.getName() + ": " + brief.replaceAll("\\bjava\\.(lang|util)\\.(?=[A-Z])", ""));
    }

    private static boolean isApi(Member member) {
        return isVisible(member.getModifiers()) && !member.isSynthetic();
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
