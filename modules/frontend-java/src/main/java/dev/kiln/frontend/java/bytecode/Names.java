package dev.kiln.frontend.java.bytecode;

import java.lang.constant.ClassDesc;

/** The ways to write a class's name. */
public final class Names {
    private Names() {}

    /** Returns the name in class files and jars, such as {@code java/lang/Math}. An array's is its descriptor. */
    public static String internal(ClassDesc type) {
        String descriptor = type.descriptorString();
        return type.isClassOrInterface() ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
    }

    /** Returns the name in messages, such as {@code java.lang.Math}. */
    public static String display(ClassDesc type) {
        return display(internal(type));
    }

    public static String display(String internalName) {
        return internalName.replace('/', '.');
    }

    /** Returns a member as a user would write it, such as {@code Math.abs}. */
    public static String member(ClassDesc owner, String name) {
        return owner.displayName() + "." + name;
    }

    public static ClassDesc of(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }
}
