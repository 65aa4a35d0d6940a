package dev.kiln.target;

import static dev.kiln.target.internal.ModuleKeys.CLASS_PATH;
import static dev.kiln.target.internal.ModuleKeys.DEFINE;
import static dev.kiln.target.internal.ModuleKeys.FOLDER;
import static dev.kiln.target.internal.ModuleKeys.INCLUDE;
import static dev.kiln.target.internal.ModuleKeys.KERNEL;
import static dev.kiln.target.internal.ModuleKeys.ROUTE;
import static dev.kiln.target.internal.ModuleKeys.SIGNATURE;
import static dev.kiln.target.internal.ModuleKeys.STANDARD;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.codec.WholeFiles;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.ValueShape;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Unparsed source: a language, a name, bytes and options. Immutable.
 *
 * <p>A language is named by its file extension in lower case: {@code ll}, {@code bc}, {@code mlir}, {@code cu},
 * {@code hip}, {@code java}, {@code class}, {@code jar}, or finished code such as {@code ptx} and {@code kiln}.
 */
public final class KernelModule {
    private final String language;
    private final String name;
    private final byte[] bytes;
    private final SortedMap<String, List<String>> options;
    private final @Nullable ClassLoader loader;
    private int hash;

    private KernelModule(
            String language,
            String name,
            byte[] bytes,
            SortedMap<String, List<String>> options,
            @Nullable ClassLoader loader) {
        this.language = language.toLowerCase(Locale.ROOT);
        this.name = Objects.requireNonNull(name);
        this.bytes = bytes;
        this.options = options;
        this.loader = loader;
    }

    /** Creates a module from text. The name is what messages call it. */
    public static KernelModule of(String language, String name, String text) {
        return new KernelModule(language, name, text.getBytes(UTF_8), new TreeMap<>(), null);
    }

    /** Creates a module from a copy of the bytes. The name is what messages call it. */
    public static KernelModule of(String language, String name, byte[] bytes) {
        return new KernelModule(language, name, bytes.clone(), new TreeMap<>(), null);
    }

    /**
     * Reads a file, whose extension gives the language.
     *
     * @throws KilnException if it cannot be read, has no extension or is larger than 1 GiB
     * @throws CompileException if it is LLVM IR text of over 128 MiB, which is then not held in memory
     */
    public static KernelModule read(Path file) {
        byte[] bytes = WholeFiles.read(file);
        String fileName = String.valueOf(file.getFileName());
        int dot = fileName.lastIndexOf('.');
        if (dot < 0 || dot == fileName.length() - 1) {
            throw new KilnException(file + " has no extension to tell its language by. Add one, such as .ll or .cu");
        }
        return new KernelModule(fileName.substring(dot + 1), file.toString(), bytes, new TreeMap<>(), null)
                .withOption(FOLDER, List.of(String.valueOf(file.toAbsolutePath().getParent())));
    }

    /** Names a Java method as the kernel. Its class file is read through its class loader. */
    public static KernelModule ofMethod(Method method) {
        String descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .toMethodDescriptorString();
        return ofMethod(method.getDeclaringClass(), method.getName(), descriptor);
    }

    /** Names a Java method by its name and JVM descriptor, such as {@code (F[F[F)V}. */
    public static KernelModule ofMethod(Class<?> owner, String name, String descriptor) {
        return new KernelModule("class", owner.getName(), new byte[0], new TreeMap<>(), owner.getClassLoader())
                .withKernel(owner.getName() + "#" + name + descriptor);
    }

    /** Returns the language. */
    public String language() {
        return language;
    }

    /** Returns the name used in messages: for a file, its path as given. */
    public String name() {
        return name;
    }

    /** Returns a copy of the bytes. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns the bytes as text with '\n' line ends and no byte-order mark, in whatever encoding they were saved. */
    public String text() {
        return SavedText.decode(bytes, name);
    }

    /** Returns other code under this module's name and options, as a front end does with its result. */
    public KernelModule withSource(String language, byte[] bytes) {
        return new KernelModule(language, name, bytes.clone(), options, loader);
    }

    /** Returns the one kernel to compile, if not all of them. */
    public Optional<String> kernel() {
        List<String> values = option(KERNEL);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.getFirst());
    }

    /** Keeps one kernel: its symbol or C++ name, or for Java {@code [CLASS#]METHOD[DESCRIPTOR]}. */
    public KernelModule withKernel(String kernel) {
        return withOption(KERNEL, List.of(kernel));
    }

    /** Returns the signature given for the kernels. */
    public Optional<String> signature() {
        return option(SIGNATURE).stream().findFirst();
    }

    /**
     * Says what the kernel's parameters mean, such as {@code "i64, memref<?xf32>"}, in the notation of
     * {@link Parameter#parseList}. It replaces a {@code "kiln.signature"} attribute.
     *
     * @throws IllegalArgumentException if the text is malformed
     */
    public KernelModule withSignature(String signature) {
        Parameter.parseList(signature);
        return withOption(SIGNATURE, List.of(signature));
    }

    /** Returns the folder of the file that was read, where relative includes start. */
    public Optional<Path> folder() {
        return paths(FOLDER).stream().findFirst();
    }

    /** Returns the folders searched for included files. */
    public List<Path> includeFolders() {
        return paths(INCLUDE);
    }

    /** Adds a folder to search for included files. */
    public KernelModule withIncludeFolder(Path folder) {
        return plus(INCLUDE, folder.toAbsolutePath().toString());
    }

    /** Returns the macro definitions, each {@code NAME} or {@code NAME=VALUE}. */
    public List<String> defines() {
        return option(DEFINE);
    }

    /** Adds a macro definition, {@code NAME} or {@code NAME=VALUE}. */
    public KernelModule withDefine(String definition) {
        return plus(DEFINE, definition);
    }

    /** Returns the version of the language, if one was named. */
    public Optional<String> standard() {
        return option(STANDARD).stream().findFirst();
    }

    /** Names the version of the language, such as {@code c++17}. Otherwise the front end finds one that fits. */
    public KernelModule withStandard(String standard) {
        return withOption(STANDARD, List.of(standard.toLowerCase(Locale.ROOT)));
    }

    /** Returns the route, if one was forced. */
    public Optional<String> route() {
        return option(ROUTE).stream().findFirst();
    }

    /**
     * Forces one of the front end's ways to compile the source, such as {@code builtin} or {@code toolkit} for C++.
     * Otherwise it takes the first that works. An object's {@code route} property says which that was.
     */
    public KernelModule withRoute(String route) {
        return withOption(ROUTE, List.of(route.toLowerCase(Locale.ROOT)));
    }

    /** Returns the jars and folders that hold the classes which a Java kernel calls. */
    public List<Path> classPath() {
        return paths(CLASS_PATH);
    }

    /** Adds a jar or folder of classes. */
    public KernelModule withClassPathEntry(Path entry) {
        return plus(CLASS_PATH, entry.toAbsolutePath().toString());
    }

    /** Returns the loader through which class files are read. */
    public Optional<ClassLoader> classLoader() {
        return Optional.ofNullable(loader);
    }

    /** Reads the classes that a Java kernel calls through this loader, after the class path. */
    public KernelModule withClassLoader(ClassLoader loader) {
        return new KernelModule(language, name, bytes, options, Objects.requireNonNull(loader));
    }

    /**
     * Fixes a parameter of a Java kernel at compile time, so that a launch leaves it out. Parameters count from 0, and
     * the object of an instance method is the first.
     *
     * @param value a boxed primitive that Java could assign to the parameter, an enum constant, or a record, lambda or
     *     other object with final fields, all of whose numbers become constants
     * @throws IllegalArgumentException if the module is not Java, or a kernel cannot take the value
     */
    public KernelModule withConstant(int parameter, Object value) {
        return specialised(parameter, value, true);
    }

    /**
     * Compiles a Java kernel for arguments that have the classes and the lambdas of an example, whatever their numbers. A
     * launch does this by itself, so it is for compiling ahead of time. Parameters count as in {@link #withConstant}.
     *
     * @throws IllegalArgumentException if the module is not Java, or a kernel cannot take the example
     */
    public KernelModule withShapeOf(int parameter, Object example) {
        return specialised(parameter, example, false);
    }

    private KernelModule specialised(int parameter, Object value, boolean fixed) {
        if (!List.of("class", "jar", "java").contains(language)) {
            throw new IllegalArgumentException(name + " is not Java, so no parameter of it can be fixed");
        }
        if (parameter < 0 || parameter >= 255) {
            throw new IllegalArgumentException("a Java method has no parameter " + parameter);
        }
        var dissection = new Dissection("parameter " + parameter + " of " + name + " is given", fixed);
        List<String> shapes = ValueShape.with(option(ValueShape.KEY), parameter, dissection.shapeOf(value));
        return Dissection.seeing(withOption(ValueShape.KEY, shapes), dissection.classes);
    }

    /** Returns every option, those of the typed methods too, sorted by key. */
    public SortedMap<String, List<String>> options() {
        return Collections.unmodifiableSortedMap(options);
    }

    /** Returns the values of one option. */
    public List<String> option(String key) {
        return options.getOrDefault(key, List.of());
    }

    /** Sets an option that a front end defines; with no values, removes it. */
    public KernelModule withOption(String key, List<String> values) {
        var changed = new TreeMap<>(options);
        if (values.isEmpty()) {
            changed.remove(key);
        } else {
            changed.put(key, List.copyOf(values));
        }
        return new KernelModule(language, name, bytes, changed, loader);
    }

    private KernelModule plus(String key, String value) {
        var values = new ArrayList<>(option(key));
        values.add(value);
        return withOption(key, values);
    }

    private List<Path> paths(String key) {
        return option(key).stream().map(Path::of).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KernelModule that
                && language.equals(that.language)
                && name.equals(that.name)
                && Objects.equals(loader, that.loader)
                && options.equals(that.options)
                && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = Objects.hash(language, name, options, Arrays.hashCode(bytes));
            hash = known;
        }
        return known;
    }

    @Override
    public String toString() {
        return name;
    }
}
