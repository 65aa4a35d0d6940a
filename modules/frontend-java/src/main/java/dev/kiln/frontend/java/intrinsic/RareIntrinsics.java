package dev.kiln.frontend.java.intrinsic;

import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The rows that few kernels need: for string literals, {@code List.of}, the substitutes for the JDK's array methods, and Kotlin. */
final class RareIntrinsics {
    static final Table TABLE = new Table();

    private static final int MAX_COPIED = 256;

    static {
        TABLE.add(
                MethodRef.of(CD_String, "length", CD_int),
                call -> Scalar.of(text(call).length()));
        TABLE.add(
                MethodRef.of(CD_String, "isEmpty", CD_boolean),
                call -> Scalar.of(text(call).isEmpty() ? 1 : 0));
        TABLE.add(
                MethodRef.of(CD_String, "hashCode", CD_int),
                call -> Scalar.of(text(call).hashCode()));
        TABLE.add(
                MethodRef.of(CD_String, "toString", CD_String),
                call -> call.arguments().getFirst());
        TABLE.add(MethodRef.of(CD_String, "charAt", CD_char, CD_int), RareIntrinsics::charAt);
        TABLE.add(
                MethodRef.of(CD_String, "equals", CD_boolean, CD_Object),
                call -> call.arithmetic()
                        .fromFlag(call.same(
                                call.arguments().get(0), call.arguments().get(1))));

        ClassDesc anyArray = CD_Object.arrayType();
        TABLE.add(
                MethodRef.of(Library.SUBSTITUTES, "newLike", anyArray, anyArray, CD_int),
                call -> call.localArray(call.arguments().getFirst().type().symbol, call.scalar(1)));
        TABLE.add(
                MethodRef.of(Library.SUBSTITUTES, "alike", CD_boolean, CD_Object, CD_Object),
                call -> call.arithmetic().fromFlag(call.arithmetic().equal(call.scalar(0), call.scalar(1))));
        TABLE.add(
                MethodRef.of(Library.SUBSTITUTES, "canCopy", CD_boolean, anyArray, anyArray), RareIntrinsics::canCopy);

        TABLE.add(
                MethodRef.of(Library.SUBSTITUTES, "isBefore", CD_boolean, CD_Object, CD_Object),
                RareIntrinsics::isBefore);

        for (int count = 0; count <= 10; count++) {
            var type = MethodTypeDesc.of(CD_List, Collections.nCopies(count, CD_Object));
            TABLE.add(new MethodRef(CD_List, "of", type), call -> listOf(call, call.arguments()));
        }
        TABLE.add(MethodRef.of(CD_List, "of", CD_List, anyArray), RareIntrinsics::listOfArray);

        // So a Kotlin kernel needs its library on the class path only if it calls more of it.
        Handler nonNull = call -> call.nonNull(call.arguments().getFirst());
        TABLE.add(MethodRef.of(Library.KOTLIN, "checkNotNull", CD_void, CD_Object), nonNull);
        for (String name : List.of("checkNotNull", "checkNotNullParameter", "checkNotNullExpressionValue")) {
            TABLE.add(MethodRef.of(Library.KOTLIN, name, CD_void, CD_Object, CD_String), nonNull);
        }
    }

    private RareIntrinsics() {}

    private static String text(CallSite call) {
        return ((Token) call.arguments().getFirst()).text();
    }

    private static Value charAt(CallSite call) {
        String text = text(call);
        Number known = call.scalar(1).integer();
        if (known != null && known.intValue() >= 0 && known.intValue() < text.length()) {
            return Scalar.of((int) text.charAt(known.intValue()));
        }
        call.checkIndex(call.scalar(1), Scalar.of(text.length()), StringIndexOutOfBoundsException.class);
        return call.get(call.characters(text), call.scalar(1));
    }

    private static Value listOfArray(CallSite call) {
        Value array = call.contents(call.arguments().getFirst());
        if (array.is(Type.Kind.LIST)) {
            return listOf(call, array.children());
        }
        List<Value> elements = new ArrayList<>();
        if (!(call.array(0).count() instanceof Constant length) || length.bits() > MAX_COPIED) {
            call.refuse("List.of needs an array of a constant length, up to " + MAX_COPIED + ". Use the array itself");
            return Placeholder.REFUSED;
        }
        while (elements.size() < length.bits()) {
            elements.add(call.get(call.array(0), Scalar.of(elements.size())));
        }
        return listOf(call, elements);
    }

    private static Value listOf(CallSite call, List<Value> elements) {
        return Aggregate.listOf(elements.stream().map(call::nonNull).toList());
    }

    private static Value isBefore(CallSite call) {
        Arithmetic numbers = call.arithmetic();
        return numbers.fromFlag(
                numbers.compare(Relation.LT, rank(numbers, call.scalar(0)), rank(numbers, call.scalar(1))));
    }

    /** Returns an integer that orders numbers, with -0.0 before 0.0 and NaN last. */
    private static Operand rank(Arithmetic numbers, Scalar number) {
        if (!number.type().isFloating()) {
            return number.operand();
        }
        Scalar bits = numbers.bits(number);
        Scalar sign = numbers.binary(Operator.SHIFT_RIGHT, bits, -1);
        return numbers.binary(Operator.XOR, bits, numbers.binary(Operator.SHIFT_RIGHT_UNSIGNED, sign, 1))
                .operand();
    }

    private static Value canCopy(CallSite call) {
        ClassDesc from = call.arguments().get(0).type().symbol;
        ClassDesc to = call.arguments().get(1).type().symbol;
        boolean arrays = from.isArray() && to.isArray();
        boolean objects = arrays
                && !from.componentType().isPrimitive()
                && !to.componentType().isPrimitive();
        return Scalar.of(objects || (arrays && from.equals(to)) ? 1 : 0);
    }
}
