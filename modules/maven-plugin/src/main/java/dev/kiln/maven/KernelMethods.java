package dev.kiln.maven;

import dev.kiln.gpu.KernelRef;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.InvokeDynamicEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the methods that a project uses as kernels, each as {@code CLASS#METHOD(DESCRIPTOR)}. */
final class KernelMethods {
    private static final String KERNEL_REF = ")L" + KernelRef.class.getName().replace('.', '/') + "$";

    final SortedSet<String> all = new TreeSet<>();

    /** Those that a class names which also fixes parameters, so that they may not compile as they stand. */
    final Set<String> mayNeedConstants = new HashSet<>();

    private KernelMethods() {}

    /** Returns what the classes in a folder turn into a {@link KernelRef}, and the methods that were listed. */
    static KernelMethods find(Path classes, List<String> listed) throws IOException {
        var found = new KernelMethods();
        if (Files.isDirectory(classes)) {
            try (Stream<Path> files = Files.walk(classes)) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".class")).toList()) {
                    found.addReferences(parse(file));
                }
            }
        }
        for (String method : listed) {
            addOverloads(classes, method.strip(), found.all);
        }
        return found;
    }

    private void addReferences(ClassModel type) {
        Set<String> found = new HashSet<>();
        boolean fixes = false;
        for (PoolEntry entry : type.constantPool()) {
            fixes |= entry instanceof MemberRefEntry member && member.name().equalsString("withConstant");
            // A lambda's second bootstrap argument is the method that implements it.
            if (entry instanceof InvokeDynamicEntry site
                    && site.type().stringValue().contains(KERNEL_REF)
                    && site.bootstrap().arguments().size() > 1
                    && site.bootstrap().arguments().get(1) instanceof MethodHandleEntry handle) {
                MemberRefEntry method = handle.reference();
                found.add(method.owner().asInternalName().replace('/', '.') + "#" + method.name() + method.type());
            }
        }
        all.addAll(found);
        mayNeedConstants.addAll(fixes ? found : Set.of());
    }

    private static void addOverloads(Path classes, String listed, SortedSet<String> found) throws IOException {
        String[] parts = listed.split("#", 2);
        Path file = classes.resolve(parts[0].replace('.', '/') + ".class");
        boolean any = false;
        if (parts.length == 2 && Files.isRegularFile(file)) {
            for (MethodModel method : parse(file).methods()) {
                String whole = method.methodName().stringValue() + method.methodType();
                if (method.methodName().equalsString(parts[1]) || whole.equals(parts[1])) {
                    found.add(parts[0] + "#" + whole);
                    any = true;
                }
            }
        }
        if (!any) {
            throw new KilnException("<method>" + listed + "</method> names no method in " + classes
                    + ". Write it as com.example.Saxpy#saxpy");
        }
    }

    private static ClassModel parse(Path file) throws IOException {
        try {
            return ClassFile.of().parse(file);
        } catch (IllegalArgumentException e) {
            throw new KilnException(
                    "cannot read the class file " + file + ": " + e.getMessage() + ". Run mvn clean", e);
        }
    }
}
