package dev.kiln.jvm.data;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.DeclaredClass;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.LiveLambda;
import dev.kiln.target.internal.ValueShape;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a kernel's method, as the parameters of a signature. A launch takes objects apart for every device, and
 * here they are put together again from their shapes, with views of device memory. Safe for many threads.
 */
public final class Arguments {
    private final World own;
    private final List<String> texts;
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Part> arguments;
    private final KernelSignature signature;

    /** The values for one launch. */
    public record Unpacked(List<@Nullable Object> values, LaunchMemory memory) {}

    /** Makes a value from those of the leaves. */
    private interface Part {
        @Nullable
        Object make(World world, List<Object> leaves);
    }

    /**
     * @param own the program's own classes
     * @param shapes must leave an argument as it is declared only if {@link #isOneParameter}
     */
    public Arguments(World own, Method method, List<String> shapes) {
        this.own = own;
        texts = shapes;
        List<Type> declared = declaredTypes(method);
        arguments = new ArrayList<>(Collections.nCopies(declared.size(), (_, _) -> null));
        // The leaves of fixed arguments come first.
        for (boolean fixed : new boolean[] {true, false}) {
            for (int i = 0; i < declared.size(); i++) {
                String shape = ValueShape.at(shapes, i);
                if (ValueShape.isFixed(shape) == fixed) {
                    arguments.set(i, argument(ValueShape.parse(shape), declared.get(i)));
                }
            }
        }
        signature = KernelSignature.of(
                        "kernel", leaves.stream().map(Leaf::parameter).toList())
                .withProperties(properties());
    }

    /** Returns the types of a method's arguments, the receiver first. */
    public static List<Type> declaredTypes(Method method) {
        List<Type> types = new ArrayList<>(List.of(method.getGenericParameterTypes()));
        if (!Modifier.isStatic(method.getModifiers())) {
            types.addFirst(method.getDeclaringClass());
        }
        return types;
    }

    /** Returns whether a declared type says all that a signature needs. */
    public static boolean isOneParameter(Type declared) {
        Class<?> type = erasure(declared);
        if (Leaf.rankOfView(type) > 0) {
            return type.getTypeParameters().length == 0 || recordOf(declared) != null;
        }
        Class<?> element = type.isArray() ? type.componentType() : type;
        return Boxes.isBox(type)
                || (Element.isPlain(element) && Element.of(element).size() > 0);
    }

    private static Class<?> erasure(Type type) {
        return switch (type) {
            case ParameterizedType generic -> erasure(generic.getRawType());
            case GenericArrayType array ->
                erasure(array.getGenericComponentType()).arrayType();
            case TypeVariable<?> variable -> erasure(variable.getBounds()[0]);
            default -> (Class<?>) type;
        };
    }

    private static @Nullable Class<?> recordOf(Type view) {
        return view instanceof ParameterizedType generic
                        && generic.getActualTypeArguments()[0] instanceof Class<?> element
                        && element.isRecord()
                ? element
                : null;
    }

    private Part argument(ValueShape shape, Type declared) {
        if (shape.kind() == ValueShape.Kind.DECLARED) {
            return leaf(Leaf.of(erasure(declared), recordOf(declared)));
        }
        Part part = part(shape);
        requireFit(shape.kind() == ValueShape.Kind.FIXED ? shape.parts().getFirst() : shape, erasure(declared));
        Class<?> primitive = MethodType.methodType(erasure(declared)).unwrap().returnType();
        if (!primitive.isPrimitive()) {
            return part;
        }
        // A fixed number widens, as it does when it is stored in an array.
        return (world, values) -> {
            Object value = part.make(world, values);
            Object array = Array.newInstance(primitive, 1);
            if (value != null) {
                Array.set(array, 0, value);
            }
            return value == null ? null : Array.get(array, 0);
        };
    }

    private void requireFit(ValueShape shape, Class<?> declared) {
        if (shape.kind() == ValueShape.Kind.CONSTANT
                || shape.kind() == ValueShape.Kind.LEAF
                || shape.kind() == ValueShape.Kind.OBJECT) {
            Class<?> given = named(shape.words(), 0);
            MethodType both = MethodType.methodType(declared, given);
            MethodType unboxed = both.unwrap();
            if (!both.wrap().returnType().isAssignableFrom(both.wrap().parameterType(0))
                    && !Boxes.widens(
                            unboxed.parameterType(0).descriptorString(),
                            unboxed.returnType().descriptorString())) {
                throw new CompileException("a parameter of the kernel has the type " + declared.getSimpleName()
                        + ", but is given " + Dissection.describe(given) + ". Give it that type");
            }
        }
    }

    private Part leaf(Leaf leaf) {
        int index = leaves.size();
        leaves.add(leaf);
        return (_, values) -> values.get(index);
    }

    private Part part(ValueShape shape) {
        List<String> words = shape.words();
        List<Part> parts = new ArrayList<>();
        for (ValueShape inner : shape.parts()) {
            parts.add(part(inner));
        }
        return switch (shape.kind()) {
            case DECLARED -> throw new KilnException("the option " + ValueShape.KEY + " is damaged");
            case FIXED -> parts.getFirst();
            case LEAF -> leaf(Leaf.of(named(words, 0), words.size() > 1 ? named(words, 1) : null));
            case CONSTANT -> {
                Class<?> type = named(words, 0);
                long bits = Long.parseLong(words.get(1));
                yield (world, _) -> Element.of(world.counterpart(type)).ofBits(bits);
            }
            case NULL -> (_, _) -> null;
            case TEXT -> (_, _) -> words.getFirst().intern();
            case CLASS -> (world, _) -> world.described(words.getFirst());
            case OBJECT -> {
                Class<?> type = named(words, 0);
                yield (world, values) -> Instances.of(world.counterpart(type), all(parts, world, values));
            }
            case LAMBDA -> {
                LiveLambda code = LiveLambda.ofWords(words);
                yield (world, values) -> world.lambda(code, all(parts, world, values));
            }
            case LIST -> {
                Class<?> type = named(words, 0);
                yield (world, values) -> list(world.counterpart(type), all(parts, world, values));
            }
        };
    }

    private Class<?> named(List<String> words, int index) {
        return own.described(words.get(index));
    }

    private static @Nullable Object[] all(List<Part> parts, World world, List<Object> values) {
        @Nullable Object[] made = new Object[parts.size()];
        for (int i = 0; i < made.length; i++) {
            made[i] = parts.get(i).make(world, values);
        }
        return made;
    }

    private static Object list(Class<?> type, @Nullable Object[] elements) {
        return type.isArray()
                ? Arrays.copyOf(elements, elements.length, type.asSubclass(Object[].class))
                : Arrays.stream(elements).toList();
    }

    private Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        List<DeclaredClass> declared = new ArrayList<>();
        for (int i = 0; i < leaves.size(); i++) {
            Class<?> type = leaves.get(i).element();
            if (leaves.get(i).rank() == 0 && (type.isEnum() || type.isRecord())) {
                declared.add(
                        new DeclaredClass(i, type.getName(), Element.of(type).enumSizes()));
            }
        }
        if (!declared.isEmpty()) {
            properties.put(DeclaredClass.PROPERTY, DeclaredClass.format(declared));
        }
        if (!texts.isEmpty()) {
            properties.put(ValueShape.KEY, ValueShape.join(texts));
        }
        return properties;
    }

    public KernelSignature signature() {
        return signature;
    }

    public boolean hasArrayOfRecords() {
        return leaves.stream().anyMatch(leaf -> leaf.isArray() && leaf.element().isRecord());
    }

    /** Returns whether an array shares memory with another argument, other than by being the same array. */
    public boolean overlap(MemorySegment packed) {
        for (int i = 0; i < leaves.size(); i++) {
            for (int j = 0; leaves.get(i).isArray() && j < leaves.size(); j++) {
                if (i != j && leaves.get(j).rank() > 0) {
                    MemorySegment one = leaves.get(i).range(slot(packed, i));
                    MemorySegment other = leaves.get(j).range(slot(packed, j));
                    boolean same = leaves.get(i).equals(leaves.get(j))
                            && one.equals(other)
                            && one.byteSize() == other.byteSize();
                    if (!same && one.asOverlappingSlice(other).isPresent()) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private MemorySegment slot(MemorySegment packed, int parameter) {
        return packed.asSlice(signature.offset(parameter));
    }

    /** Makes the method's arguments, of a world's classes. */
    public Unpacked unpack(MemorySegment packed, World world, boolean writesThrough) {
        var memory = new LaunchMemory(writesThrough);
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < leaves.size(); i++) {
            values.add(leaves.get(i).unpack(slot(packed, i), world, memory));
        }
        return new Unpacked(Arrays.asList(all(arguments, world, values)), memory);
    }
}
