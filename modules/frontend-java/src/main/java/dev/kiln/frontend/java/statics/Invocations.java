package dev.kiln.frontend.java.statics;

import static java.lang.constant.ConstantDescs.CD_Enum;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.invoke.MethodHandleInfo.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.linkage.Hierarchy;
import dev.kiln.frontend.java.linkage.JdkMethods;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds and follows what a call in an initialiser runs: the user's methods, lambdas, and the JDK's that compose them. */
final class Invocations {
    private static final int MAX_FORWARDS = 100;
    private static final ClassDesc COLLECTIONS = ClassDesc.of("java.util.Collections");

    private final Initializers world;
    private final Hierarchy hierarchy;
    private int forwards;

    Invocations(Initializers world) {
        this.world = world;
        hierarchy = new Hierarchy(world.classes);
    }

    /** Returns whether a class's code and fields are followed. */
    static boolean isFollowed(ClassDesc type) {
        return !Library.isJdk(type) || (JdkMethods.isOpen(type) && !type.equals(CD_Object) && !type.equals(CD_Enum));
    }

    /** Returns an object whose constructor has yet to run. */
    Object create(ClassDesc type) {
        world.use(type);
        return (type.equals(CD_String) || Primitives.boxedBy(type) != null) ? Datum.UNKNOWN : new Datum(type, 0);
    }

    /** Returns what {@code instanceof} gives. */
    Object isInstance(Object value, ClassDesc wanted) {
        if (!(value instanceof Datum object)) {
            return value.equals(Datum.NULL) ? 0 : Datum.UNKNOWN;
        }
        if (hierarchy.isSubtype(object.type, wanted)) {
            return 1;
        }
        // A lambda may have marker interfaces too.
        ClassInfo info = world.classes.find(wanted);
        return info != null && !(info.isInterface && object.code != null) ? 0 : Datum.UNKNOWN;
    }

    /**
     * Returns the result of a call.
     *
     * @param kind one of the {@code REF_} constants of {@link java.lang.invoke.MethodHandleInfo}
     */
    Object invoke(int kind, MethodRef called, List<Object> arguments) {
        world.spend(10);
        Object result = PureCalls.call(called, arguments, world);
        if (result != null) {
            return result;
        }
        MethodInfo target = null;
        if (kind == REF_invokeStatic || kind == REF_invokeSpecial) {
            boolean followed = isFollowed(called.owner()) || called.is(COLLECTIONS, "reverseOrder");
            target = followed ? world.classes.method(called) : null;
        } else if (arguments.getFirst() instanceof Datum receiver) {
            target = select(called.in(receiver.type));
            Lambda code = receiver.code;
            if (code != null && code.name().equals(called.name()) && (target == null || !target.hasCode())) {
                return forward(receiver, code, called, arguments);
            }
        }
        if (target == null || !target.hasCode()) {
            arguments.forEach(world::escape);
            return Datum.UNKNOWN;
        }
        if (kind == REF_invokeStatic) {
            world.use(target.owner.type);
        }
        return world.call(target, arguments);
    }

    private @Nullable MethodInfo select(MethodRef called) {
        MethodInfo method = isFollowed(called.owner()) ? hierarchy.select(called) : null;
        return method != null && isFollowed(method.owner.type) ? method : null;
    }

    /** Does what the class that the JVM makes for a lambda would: it boxes and unboxes, and calls. */
    private Object forward(Datum lambda, Lambda code, MethodRef called, List<Object> given) {
        MethodRef body = code.implementation();
        List<ClassDesc> parameters = code.parameters();
        List<Object> arguments = new ArrayList<>(List.of(lambda.elements));
        for (int i = 1; i < given.size(); i++) {
            arguments.add(adapt(given.get(i), called.type().parameterType(i - 1), parameters.get(arguments.size())));
        }
        try {
            if (++forwards > MAX_FORWARDS) {
                given.forEach(world::escape);
                return Datum.UNKNOWN;
            }
            if (code.kind() != REF_newInvokeSpecial) {
                Object result = invoke(code.kind(), body, arguments);
                return adapt(result, body.type().returnType(), called.type().returnType());
            }
            arguments.addFirst(create(body.owner()));
            invoke(REF_invokeSpecial, body, arguments);
            return arguments.getFirst();
        } finally {
            forwards--;
        }
    }

    private static Object adapt(Object value, ClassDesc from, ClassDesc to) {
        TypeKind wanted = Primitives.kindOf(to);
        if (wanted != null) {
            Object plain = value instanceof Datum box && box.isBox() ? box.elements[0] : value;
            return plain instanceof Number number ? Folding.convert(number, wanted) : Interpreter.unknown(wanted);
        }
        TypeKind given = Primitives.kindOf(from);
        if (given == null) {
            return value;
        }
        return value instanceof Number number ? Datum.box(given, number) : Datum.UNKNOWN;
    }
}
