package dev.kiln.frontend.java.linkage;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Primitives;
import java.lang.constant.ClassDesc;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of the JDK's methods a kernel may call, and which of them it has substitutes for. */
public final class JdkMethods {
    /** With the classes nested in them. A name that ends in a dot is a package. */
    private static final List<String> CLASSES = List.of(
            "java.util.function.",
            "java.lang.Object",
            "java.lang.Enum",
            "java.lang.Iterable",
            "java.util.Iterator",
            "java.util.PrimitiveIterator",
            "java.util.Comparator",
            "java.util.Comparators",
            "java.util.Collections$ReverseComparator",
            "java.util.Collections$ReverseComparator2",
            "java.util.Objects",
            "java.util.Optional",
            "java.util.OptionalInt",
            "java.util.OptionalLong",
            "java.util.OptionalDouble");

    private static final Set<String> OF_ARRAYS =
            Set.of("fill", "setAll", "equals", "mismatch", "compare", "binarySearch");

    private static final Set<String> OF_BOXES = Set.of("equals", "hashCode", "compareTo");

    private static final Set<String> SUBSTITUTED = Set.of(
            "java.lang.System.arraycopy",
            "java.util.Arrays.copyOf",
            "java.util.Arrays.sort",
            "java.util.Arrays.copyOfRange",
            "java.util.Objects.equals",
            "java.util.Objects.checkFromToIndex",
            "java.util.Objects.checkFromIndexSize",
            "jdk.internal.util.ArraysSupport.mismatch");

    private JdkMethods() {}

    /** Takes the method as its own class declares it. What the JDK's own code calls is not limited. */
    public static boolean isCallable(MethodRef method) {
        return method.isArithmetic()
                || isOpen(method.owner())
                || (method.owner().equals(Library.ARRAYS) && OF_ARRAYS.contains(method.name()))
                || (Primitives.boxedBy(method.owner()) != null && OF_BOXES.contains(method.name()));
    }

    /** Returns whether a kernel may create objects of a class, and call all its methods. */
    public static boolean isOpen(ClassDesc type) {
        String name = Names.display(type);
        for (String open : CLASSES) {
            if (open.endsWith(".") ? name.startsWith(open) : name.equals(open) || name.startsWith(open + "$")) {
                return true;
            }
        }
        return false;
    }

    public static @Nullable MethodInfo substitute(Classes classes, MethodRef method) {
        List<ClassDesc> parameters = method.type().parameterList();
        boolean sortsObjects = method.name().equals("sort") && parameters.contains(CD_Object.arrayType());
        boolean otherForm = parameters.contains(CD_long) || parameters.contains(CD_Class) || sortsObjects;
        return !otherForm && SUBSTITUTED.contains(Names.display(method.owner()) + "." + method.name())
                ? substitute(
                        classes,
                        method.name(),
                        parameters.size() + (method.name().equals("copyOfRange") ? 1 : 0))
                : null;
    }

    /** The substitute takes the string first. */
    public static @Nullable MethodInfo substituteOfString(Classes classes, MethodRef method) {
        return classes.method(
                new MethodRef(Library.SUBSTITUTES, method.name(), method.type().insertParameterTypes(0, CD_String)));
    }

    public static @Nullable MethodInfo substitute(Classes classes, String name, int parameters) {
        for (MethodInfo method : classes.lineage(Library.SUBSTITUTES).getFirst().methods()) {
            if (method.name.equals(name) && method.type().parameterCount() == parameters) {
                return method;
            }
        }
        return null;
    }
}
