package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ClassDesc;

/** A field as an instruction names it. The owner may have inherited it. */
public record FieldRef(ClassDesc owner, String name, ClassDesc type) {
    public static FieldRef of(FieldInstruction access) {
        return new FieldRef(access.owner().asSymbol(), access.name().stringValue(), access.typeSymbol());
    }

    @Override
    public String toString() {
        return Names.member(owner, name);
    }
}
