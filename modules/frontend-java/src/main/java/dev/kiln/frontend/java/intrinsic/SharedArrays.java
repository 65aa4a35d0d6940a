package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.frontend.java.bytecode.Library.GPU;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The methods of {@code Gpu} that give shared arrays, of one or two dimensions. */
final class SharedArrays implements Handler {
    private static final String ELEMENT =
            "the elements of a shared array must be records that hold only primitives, enums"
                    + " and such records. Name one with a class literal, as in Gpu.sharedRecords(Point.class, 64),"
                    + " or a generic one with example.getClass()";

    /** Null if the first argument names the element. */
    private final @Nullable TypeKind primitive;

    private SharedArrays(@Nullable TypeKind primitive) {
        this.primitive = primitive;
    }

    static void addTo(Table table) {
        for (TypeKind kind : Primitives.ALL) {
            ClassDesc element = kind.upperBound();
            String name = element.displayName();
            name = "shared" + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "s";
            table.add(MethodRef.of(GPU, name, element.arrayType(), CD_int), new SharedArrays(kind));
            table.add(MethodRef.of(GPU, name, element.arrayType(2), CD_int, CD_int), new SharedArrays(kind));
        }
        var records = new SharedArrays(null);
        table.add(MethodRef.of(GPU, "sharedRecords", Library.RECORD.arrayType(), CD_Class, CD_int), records);
        table.add(MethodRef.of(GPU, "sharedRecords", Library.RECORD.arrayType(2), CD_Class, CD_int, CD_int), records);
    }

    @Override
    public Value write(CallSite call) {
        Value first = call.arguments().getFirst();
        Type element = primitive != null
                ? Type.declared(primitive)
                : first.is(Type.Kind.CLASS) ? elementOf(call, (Token) first) : Type.NONE;
        if (!Storage.fitsBuffer(element)) {
            call.refuse(ELEMENT);
            return Placeholder.REFUSED;
        }
        List<Operand> lengths = new ArrayList<>();
        for (int i = primitive == null ? 1 : 0; i < call.arguments().size(); i++) {
            lengths.add(call.scalar(i).operand());
        }
        return call.sharedArray(element, lengths);
    }

    private static Type elementOf(CallSite call, Token type) {
        Type example = type.example();
        return example != null ? example : call.typeOf(type.named());
    }
}
