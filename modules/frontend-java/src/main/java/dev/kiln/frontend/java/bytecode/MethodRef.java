package dev.kiln.frontend.java.bytecode;

import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import org.jspecify.annotations.Nullable;

/** A method as a call names it. The owner may have inherited it. */
public record MethodRef(ClassDesc owner, String name, MethodTypeDesc type) {
    public static MethodRef of(InvokeInstruction call) {
        return new MethodRef(call.owner().asSymbol(), call.name().stringValue(), call.typeSymbol());
    }

    public static MethodRef of(ClassDesc owner, String name, ClassDesc result, ClassDesc... parameters) {
        return new MethodRef(owner, name, MethodTypeDesc.of(result, parameters));
    }

    static MethodRef of(MemberRefEntry entry) {
        return new MethodRef(
                entry.owner().asSymbol(),
                entry.name().stringValue(),
                MethodTypeDesc.ofDescriptor(entry.type().stringValue()));
    }

    /** Returns the method of this name and type in another class. */
    public MethodRef in(ClassDesc other) {
        return new MethodRef(other, name, type);
    }

    public boolean is(ClassDesc wantedOwner, String wantedName) {
        return name.equals(wantedName) && owner.equals(wantedOwner);
    }

    public boolean isConstructor() {
        return name.equals(ConstantDescs.INIT_NAME);
    }

    public boolean isVoid() {
        return type.returnType().equals(CD_void);
    }

    /** Returns whether this is one of the JDK's functions from primitives to a primitive. */
    public boolean isArithmetic() {
        boolean primitive = type.returnType().isPrimitive();
        for (ClassDesc parameter : type.parameterList()) {
            primitive &= parameter.isPrimitive();
        }
        boolean math = owner.equals(Library.MATH) || owner.equals(Library.STRICT_MATH);
        return primitive && (math || Primitives.boxedBy(owner) != null) && !name.equals("random");
    }

    // A record's own equals and hashCode are linked when first called, which adds milliseconds to a cold start.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MethodRef that && is(that.owner, that.name) && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * owner.hashCode() + name.hashCode()) + type.hashCode();
    }

    @Override
    public String toString() {
        return Names.member(owner, name);
    }
}
