package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Operand;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that its type says everything about, so that nothing of it exists at run time. */
public record Token(Type type) implements Value {
    public static Token ofClass(ClassDesc named) {
        return new Token(Type.token(Type.Kind.CLASS, ConstantDescs.CD_Class, named));
    }

    /** Returns the class of a generic record, which remembers what the record's fields hold. */
    public static Token ofClass(Type record) {
        return new Token(Type.token(Type.Kind.CLASS, ConstantDescs.CD_Class, record));
    }

    /** Takes an empty message for one that is not constant. */
    public static Token exception(ClassDesc type, String message) {
        return new Token(Type.token(Type.Kind.EXCEPTION, type, message));
    }

    public static Token message(ClassDesc type, String text) {
        return new Token(Type.token(Type.Kind.MESSAGE, type, text));
    }

    /** Returns a reference to the mutable object that has this number. */
    public static Token reference(ClassDesc type, int cell) {
        return new Token(Type.token(Type.Kind.REFERENCE, type, cell));
    }

    /** Returns the number of the object that a reference refers to. */
    public int cell() {
        return (Integer) type.detail;
    }

    /** Returns the class that a class literal names. */
    public ClassDesc named() {
        return type.detail instanceof Type record ? record.symbol : (ClassDesc) type.detail;
    }

    /** Returns the type of the generic record that a class was taken from, if it was. */
    public @Nullable Type example() {
        return type.detail instanceof Type record ? record : null;
    }

    /** Returns a string's text, or an exception's message. */
    public String text() {
        return (String) type.detail;
    }

    @Override
    public List<Operand> parts() {
        return List.of();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Token that && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }
}
