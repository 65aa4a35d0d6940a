package dev.kiln.jvm.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.gpu.Gpu;
import dev.kiln.jvm.data.Arguments;
import dev.kiln.jvm.data.World;
import dev.kiln.target.CompileException;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.source.JavaSource;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the kernels of a module, and keeps them for as long as the object that stands for them lives. */
final class Programs {
    private static final Set<String> LANGUAGES = Set.of("class", "jar", "java");
    private static final Map<GpuObject, List<Program>> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    private Programs() {}

    static String onlyBytecode(String what) {
        return "the device jvm runs only the bytecode of Java kernels, and not " + what
                + ". To run that on the CPU, use the device host";
    }

    /** Returns an object whose bytes only name its kernels, which are classes in this process. */
    static GpuObject objectOf(KernelModule module, TargetAttribute target) {
        if (!LANGUAGES.contains(module.language())) {
            throw new KilnException(
                    onlyBytecode(module.name() + ", which is in the language '" + module.language() + "'"));
        }
        List<Program> programs;
        try {
            programs = find(module);
        } catch (LinkageError | TypeNotPresentException e) {
            throw new CompileException(
                    "the JVM cannot load the kernel of " + module.name() + ": " + e
                            + ". Build it again, with every class that it uses on the class path",
                    e);
        }
        GpuObject object = GpuObject.of(
                target,
                Format.BINARY,
                UUID.randomUUID().toString().getBytes(UTF_8),
                programs.stream().map(Program::signature).toList());
        KNOWN.put(object, programs);
        return object;
    }

    /** Returns the kernels of an object that {@link #objectOf} made, and null for any other. */
    static @Nullable List<Program> in(GpuObject object) {
        return KNOWN.get(object);
    }

    private static List<Program> find(KernelModule module) {
        ClassLoader parent = module.classLoader().orElse(Gpu.class.getClassLoader());
        Matcher name =
                Pattern.compile("(.+)#(.+)(\\(.*)").matcher(module.kernel().orElse(""));
        boolean running = module.language().equals("class") && module.bytes().length == 0;
        if (running && name.matches() && module.option(ModuleKeys.CONSTANT).isEmpty()) {
            var world = new World(parent);
            Method method = methodOf(world.named(name.group(1)), name.group(2), name.group(3));
            List<String> shapes = module.option(ValueShape.KEY);
            if (isComplete(method, shapes)) {
                return List.of(new Program(world, method, shapes, 0));
            }
        }
        JavaSource.Found found = ServiceLoader.load(JavaSource.class, JavaSource.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new KilnException("the device jvm needs the Java front end to find the kernel of "
                        + module.name() + ". Add the dependency dev.kiln:kiln, or name it by a method reference"))
                .open(module);
        var world = new World(running ? parent : new ModuleLoader(module, found.classFiles(), parent));
        List<Program> programs = new ArrayList<>();
        for (JavaSource.Entry entry : found.kernels()) {
            Method method = methodOf(world.named(entry.className()), entry.method(), entry.descriptor());
            programs.add(new Program(world, method, entry.shapes(), programs.size()));
        }
        return programs;
    }

    /** Returns whether a method's declaration and these shapes say all about its arguments. */
    private static boolean isComplete(Method method, List<String> shapes) {
        List<Type> types = Arguments.declaredTypes(method);
        return shapes.size() <= types.size()
                && IntStream.range(0, types.size())
                        .allMatch(i -> !ValueShape.at(shapes, i).equals(ValueShape.DECLARED)
                                || ((i > 0 || Modifier.isStatic(method.getModifiers()))
                                        && Arguments.isOneParameter(types.get(i))));
    }

    private static Method methodOf(Class<?> owner, String name, String descriptor) {
        MethodType type = MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
        if (type.returnType() != void.class) {
            throw new CompileException(owner.getName() + "." + name + " returns a value, so it is no kernel. Make it"
                    + " void, and store the result in an array");
        }
        for (Class<?> within = owner; within != null; within = within.getSuperclass()) {
            for (Method method : within.getDeclaredMethods()) {
                if (method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), type.parameterArray())) {
                    return method;
                }
            }
        }
        try {
            return owner.getMethod(name, type.parameterArray());
        } catch (NoSuchMethodException e) {
            throw new CompileException(owner.getName() + " has no kernel named '" + name + descriptor + "'", e);
        }
    }
}
