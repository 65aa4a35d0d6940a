package dev.kiln.target.internal;

import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.ValueShape.Kind;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one argument of a Java kernel apart, into the text of its {@link ValueShape} and its leaves. */
public class Dissection {
    public static final int MAX_VALUES = 1024;
    public static final int MAX_DEPTH = 190;

    private static final String NULL = ValueShape.node(Kind.NULL, 0);
    private static final String FIXED = ValueShape.node(Kind.FIXED, 1);
    private static final ClassValue<Known> KNOWN = new ClassValue<>() {
        @Override
        protected Known computeValue(Class<?> type) {
            return new Known();
        }
    };

    /** Boxed numbers and enum constants, and whatever a subclass adds. */
    public final List<Object> leaves = new ArrayList<>();

    /** The classes, other than the JDK's, that the shape names. */
    public final Set<Class<?>> classes = new LinkedHashSet<>();

    private final String subject;
    private final boolean fixed;
    private final StringBuilder text = new StringBuilder();

    /** The objects around the value at hand, each followed by the field or the index that leads on. */
    private final List<Object> path = new ArrayList<>();

    private int values;

    /** The text of a class's node, which a launch should not have to write again. */
    private static final class Known {
        volatile @Nullable String node;

        /** An array has one when it stands for a buffer, and is still refused when it is the host's. */
        volatile @Nullable String leaf;
    }

    /**
     * Starts on one argument.
     *
     * @param subject what messages say of the argument, up to the verb: {@code argument 0 of k is}
     * @param fixed whether its numbers are constants, and not leaves
     */
    public Dissection(String subject, boolean fixed) {
        this.subject = subject;
        this.fixed = fixed;
    }

    /**
     * Returns the shape of the argument. It is called once.
     *
     * @throws IllegalArgumentException if a kernel cannot take it
     */
    public final String shapeOf(@Nullable Object argument) {
        if (fixed) {
            add(FIXED);
        }
        visit(argument, Object.class);
        return text.toString();
    }

    /** Returns the module with a loader that gives these very classes, and its own kernel's. */
    public static KernelModule seeing(KernelModule module, Collection<Class<?>> classes) {
        ClassLoader own = module.classLoader().orElse(null);
        boolean foreign = false;
        for (Class<?> type : classes) {
            foreign |= !Objects.equals(type.getClassLoader(), own);
        }
        if (!foreign || (own != null && seesAll(own, classes))) {
            return module;
        }
        for (Class<?> type : classes) {
            ClassLoader other = Objects.requireNonNull(type.getClassLoader());
            if (seesAll(other, classes)
                    && (own == null || Objects.equals(find(own, module.name()), find(other, module.name())))) {
                return module.withClassLoader(other);
            }
        }
        throw new IllegalArgumentException("no one class loader gives both " + module.name() + " and the classes of its"
                + " kernel's arguments, " + classes + ". Load them through one, or through its parents");
    }

    private static boolean seesAll(ClassLoader loader, Collection<Class<?>> classes) {
        for (Class<?> type : classes) {
            if (!type.equals(find(loader, type.getName()))) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Class<?> find(ClassLoader loader, String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    /** Adds a value by {@link #addView} if it stands for device memory, and returns whether it does. */
    protected boolean visitMemory(Object value) {
        return false;
    }

    /** Adds a view. Its element is the class of its records, or null if its own class says that, as an array's does. */
    protected final void addView(Class<?> view, @Nullable Class<?> element, Object leaf) {
        if (view.isArray()) {
            note(view);
        }
        add(element == null ? leafNode(view) : ValueShape.node(Kind.LEAF, 0, view.descriptorString(), named(element)));
        leaves.add(leaf);
    }

    private void visit(@Nullable Object value, Class<?> declared) {
        if (++values > MAX_VALUES) {
            throw new IllegalArgumentException(subject + " an object of more than " + MAX_VALUES + " values, which is"
                    + " the limit. Split the work among several kernels, or keep the numbers in a buffer");
        }
        if (value == null) {
            add(NULL);
        } else if (value instanceof Enum<?> constant) {
            note(constant.getDeclaringClass());
            addNumber(constant.getDeclaringClass(), value);
        } else if (Boxes.isBox(value.getClass())) {
            addNumber(declared.isPrimitive() ? declared : value.getClass(), value);
        } else if (value instanceof String literal) {
            if (!StandardCharsets.UTF_8.newEncoder().canEncode(literal)) {
                throw refuse(
                        String.class, "not Unicode text: it has half of a surrogate pair. Pass its chars in a buffer");
            }
            add(ValueShape.node(Kind.TEXT, 0, literal));
        } else if (value instanceof Class<?> type && !type.isHidden()) {
            add(ValueShape.node(Kind.CLASS, 0, named(type)));
        } else if (value instanceof Object[] array) {
            visitList(value, value.getClass(), Arrays.asList(array));
        } else if (value instanceof List<?> list && LiveClass.isImmutableList(value.getClass())) {
            visitList(value, List.class, list);
        } else if (!visitMemory(value)) {
            LiveClass type = addObject(value);
            for (int i = 0; i < type.fields.size(); i++) {
                Field field = type.fields.get(i);
                descend(value, field, servesReflection(field) ? null : type.read(value, i), field.getType());
            }
        }
    }

    /** Returns whether a field is one in which Kotlin's {@code ::function} describes itself, and which no call reads. */
    private static boolean servesReflection(Field field) {
        return field.getDeclaringClass().getName().equals("kotlin.jvm.internal.CallableReference")
                && !field.getName().equals("receiver");
    }

    private void visitList(Object value, Class<?> type, List<?> elements) {
        add(ValueShape.node(Kind.LIST, elements.size(), type.descriptorString()));
        for (int i = 0; i < elements.size(); i++) {
            descend(value, i, elements.get(i), Object.class);
        }
    }

    private void addNumber(Class<?> type, Object value) {
        if (fixed) {
            add(ValueShape.node(Kind.CONSTANT, 0, type.descriptorString(), Long.toString(Boxes.bitsOf(value))));
        } else {
            add(leafNode(type));
            leaves.add(value);
        }
    }

    private static String leafNode(Class<?> type) {
        Known known = KNOWN.get(type);
        String node = known.leaf;
        if (node == null) {
            node = ValueShape.node(Kind.LEAF, 0, type.descriptorString());
            known.leaf = node;
        }
        return node;
    }

    private LiveClass addObject(Object value) {
        Class<?> type = value.getClass();
        boolean lambda = type.isHidden() && LiveLambda.isLambda(type);
        Known known = KNOWN.get(type);
        String node = known.node;
        if (node == null) {
            node = lambda ? lambdaNode(value) : objectNode(type);
            known.node = node;
        }
        add(node);
        note(lambda ? type.getNestHost() : type);
        return LiveClass.of(type);
    }

    private static String lambdaNode(Object lambda) {
        int captures = LiveClass.of(lambda.getClass()).fields.size();
        return ValueShape.node(
                Kind.LAMBDA, captures, LiveLambda.of(lambda).words().toArray(new String[0]));
    }

    private String objectNode(Class<?> type) {
        if (type.isArray()) {
            throw refuse(type, "an array on the host. Upload it, and use a view of the buffer, such as floats()");
        }
        if (type.isHidden() || type == Class.class) {
            throw refuse(type, "of no use in a kernel. Pass an object without it");
        }
        if (type.getPackageName().equals("dev.kiln.gpu") && type.getSimpleName().endsWith("View")) {
            throw refuse(type, "memory, which a module cannot hold. Make it a parameter of its own");
        }
        if (List.class.isAssignableFrom(type) && type.getClassLoader() == null) {
            throw refuse(type, "not a list that a kernel can take. Use List.copyOf(list) or List.of");
        }
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0 && !servesReflection(field)) {
                    throw refuse(
                            type,
                            "mutable: its field " + field.getName() + " is not final. Use a record, or copy"
                                    + " what the kernel needs to local variables first");
                }
            }
        }
        return ValueShape.node(Kind.OBJECT, LiveClass.of(type).fields.size(), type.descriptorString());
    }

    @SuppressWarnings("ReferenceEquality") // A cycle is one of identities.
    private void descend(Object parent, Object step, @Nullable Object value, Class<?> declared) {
        path.add(parent);
        path.add(step);
        if (path.size() > 2 * MAX_DEPTH) {
            for (int i = 0; i < path.size() - 2; i += 2) {
                if (path.get(i) == parent) {
                    path.subList(i, path.size()).clear();
                    throw refuse(parent.getClass(), "part of a cycle. A kernel takes only trees of objects");
                }
            }
            throw new IllegalArgumentException(subject + " an object that is nested more than " + MAX_DEPTH
                    + " deep, which is the limit. Balance the tree, or split the work among several kernels");
        }
        visit(value, declared);
        path.removeLast();
        path.removeLast();
    }

    /** Returns the error for the value at hand, which names the way to it. */
    protected final IllegalArgumentException refuse(Class<?> type, String what) {
        // The library's own wrappers around a function would mean nothing to its author.
        int first = 0;
        while (first < path.size()
                && OwnKernels.includes(path.get(first).getClass().getName())) {
            first += 2;
        }
        String start = (first > 0 ? "the function is" : subject) + " ";
        if (first == path.size()) {
            return new IllegalArgumentException(start + describe(type) + ", which is " + what);
        }
        var way = new StringBuilder();
        for (int i = first + 1; i < path.size(); i += 2) {
            if (path.get(i) instanceof Field field) {
                way.append(("." + field.getName()).replaceFirst("^\\.arg\\$(\\d+)$", "(captured value $1)"));
            } else {
                way.append('[').append(path.get(i)).append(']');
            }
        }
        return new IllegalArgumentException(start + describe(path.get(first).getClass()) + " that holds, at " + way
                + ", " + describe(type) + ", which is " + what);
    }

    /** Returns what messages call an object of a class: {@code an int[]}. */
    public static String describe(Class<?> type) {
        if (LiveLambda.isLambda(type)) {
            return "a lambda of " + type.getInterfaces()[0].getSimpleName() + " from "
                    + type.getNestHost().getSimpleName();
        }
        return withArticle(type.isAnonymousClass() ? type.getName() : type.getSimpleName());
    }

    public static String withArticle(String name) {
        return (name.matches("(?i)[aeio].*") ? "an " : "a ") + name;
    }

    private String named(Class<?> type) {
        note(type);
        return type.descriptorString();
    }

    private void note(Class<?> type) {
        if (type.isArray()) {
            note(type.componentType());
        } else if (type.getClassLoader() != null) {
            classes.add(type);
        }
    }

    private void add(String node) {
        text.append(text.isEmpty() ? "" : " ").append(node);
    }
}
