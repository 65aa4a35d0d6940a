package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method of a class file, whose code is decoded when it is first needed. Safe for many threads. */
public final class MethodInfo {
    public final ClassInfo owner;
    public final String name;
    public final String descriptor;
    private final int flags;
    private final MethodModel model;
    private @Nullable Code code;

    MethodInfo(ClassInfo owner, MethodModel model) {
        this.owner = owner;
        this.model = model;
        name = model.methodName().stringValue();
        descriptor = model.methodType().stringValue();
        flags = model.flags().flagsMask();
    }

    public boolean is(int flag) {
        return (flags & flag) != 0;
    }

    public boolean isStatic() {
        return is(ClassFile.ACC_STATIC);
    }

    public boolean hasCode() {
        return !is(ClassFile.ACC_ABSTRACT | ClassFile.ACC_NATIVE);
    }

    public synchronized Code code() {
        if (code == null) {
            try {
                code = new Code(model.code().orElseThrow());
            } catch (RuntimeException e) {
                throw ClassInfo.damaged("the code of " + this, e);
            }
        }
        return code;
    }

    /** Returns the name less the numbers in a lambda's, which move when another lambda is added. */
    public String stableName() {
        int numbers = name.startsWith("lambda$") ? name.indexOf('$', "lambda$".length()) : -1;
        return numbers < 0 ? name : name.substring(0, numbers);
    }

    /** Returns the descriptors of the parameters in a method descriptor. */
    public static List<String> parameters(String descriptor) {
        List<String> parameters = new ArrayList<>();
        for (int start = 1; descriptor.charAt(start) != ')'; ) {
            int last = start;
            while (descriptor.charAt(last) == '[') {
                last++;
            }
            int end = (descriptor.charAt(last) == 'L' ? descriptor.indexOf(';', last) : last) + 1;
            parameters.add(descriptor.substring(start, end));
            start = end;
        }
        return parameters;
    }

    public static String result(String descriptor) {
        return descriptor.substring(descriptor.lastIndexOf(')') + 1);
    }

    /** Returns whether a method descriptor names primitives alone. */
    public static boolean isPrimitive(String descriptor) {
        return descriptor.indexOf(';') < 0 && descriptor.indexOf('[') < 0;
    }

    @Override
    public String toString() {
        return ClassInfo.display(owner.name) + "." + stableName();
    }
}
