package dev.kiln.frontend.java.value;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.ir.Operand;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object that has dissolved into the values of its fields, a lambda into its captures, or an array its elements. */
public record Aggregate(Type type, List<Value> fields) implements Value {
    /** Takes the fields in the order of {@link Types#fields}. */
    public static Aggregate of(ClassDesc type, List<Value> fields) {
        return create(Type.Kind.RECORD, type, Type.PLAIN, fields);
    }

    public static Aggregate lambda(Lambda code, List<Value> captures) {
        return create(Type.Kind.LAMBDA, code.type(), code, captures);
    }

    /** Returns an array whose elements may be of unlike types. */
    public static Aggregate list(ClassDesc arrayType, List<Value> elements) {
        return create(Type.Kind.LIST, arrayType, Type.PLAIN, elements);
    }

    /** Returns what {@code List.of} does. */
    public static Aggregate listOf(List<Value> elements) {
        return of(Library.FIXED_LIST, List.of(list(CD_Object.arrayType(), elements)));
    }

    private static Aggregate create(Type.Kind kind, ClassDesc symbol, Object detail, List<Value> fields) {
        return new Aggregate(Type.aggregate(kind, symbol, detail, Value.typesOf(fields)), fields);
    }

    /** Returns the constant object with a number by which {@code ==} can tell it from others. A lambda gets none. */
    public Aggregate withIdentity(int number) {
        return is(Type.Kind.LAMBDA) ? this : create(type.kind, type.symbol, number, fields);
    }

    public boolean hasIdentity() {
        return type.detail instanceof Integer;
    }

    public Aggregate withoutIdentity() {
        return hasIdentity() ? create(type.kind, type.symbol, Type.PLAIN, fields) : this;
    }

    public Lambda code() {
        return (Lambda) type.detail;
    }

    public Aggregate withField(int index, Value value) {
        List<Value> changed = new ArrayList<>(fields);
        return changed.set(index, value).type().equals(value.type())
                ? new Aggregate(type, changed)
                : withChildren(changed);
    }

    @Override
    public List<Value> children() {
        return fields;
    }

    @Override
    public Aggregate withChildren(List<Value> others) {
        return create(type.kind, type.symbol, type.detail, others);
    }

    @Override
    public List<Operand> parts() {
        List<Operand> parts = new ArrayList<>();
        for (Value field : fields) {
            parts.addAll(field.parts());
        }
        return parts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Aggregate that && type.equals(that.type) && fields.equals(that.fields));
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }
}
