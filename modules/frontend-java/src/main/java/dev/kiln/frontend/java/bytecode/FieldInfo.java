package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Attributes;
import java.lang.classfile.FieldModel;
import java.lang.constant.ClassDesc;
import org.jspecify.annotations.Nullable;

/** A field of a class file. A compile has one instance for each, so it serves as a key. */
public final class FieldInfo {
    public final ClassInfo owner;
    public final String name;
    public final ClassDesc type;

    /** The value that the class file gives it, if any. */
    public final @Nullable Object constant;

    private final int flags;

    FieldInfo(ClassInfo owner, FieldModel model) {
        this.owner = owner;
        name = model.fieldName().stringValue();
        type = model.fieldTypeSymbol();
        flags = model.flags().flagsMask();
        var value = model.findAttribute(Attributes.constantValue());
        constant = value.isPresent() ? value.get().constant().constantValue() : null;
    }

    public boolean is(int flag) {
        return (flags & flag) != 0;
    }
}
