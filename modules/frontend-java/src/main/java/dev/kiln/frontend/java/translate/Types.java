package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.ClassFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each descriptor its type on the device, or {@link Type#REFUSED} where it has none. */
final class Types {
    private static final int MAX_RECORD_PARTS = 1024;
    private static final int MAX_NESTING = 64;

    private final Classes classes;
    private final Map<String, Type> known = new HashMap<>();
    private int nesting;

    Types(Classes classes) {
        this.classes = classes;
    }

    Type ofClass(String name) {
        return of(name.startsWith("[") ? name : "L" + name + ";");
    }

    Type of(String descriptor) {
        Type type = known.get(descriptor);
        if (type == null) {
            known.put(descriptor, Type.REFUSED); // What a record that holds itself finds.
            type = ++nesting > MAX_NESTING ? Type.REFUSED : resolve(descriptor);
            nesting--;
            known.put(descriptor, type);
        }
        return type;
    }

    /** Returns the names of a record's fields, in the order of its type's members. */
    List<String> fieldNames(Type record) {
        List<String> names = new ArrayList<>();
        for (ClassInfo.Field field :
                instanceFields(classes.lineage(record.className()).getFirst())) {
            names.add(field.name());
        }
        return names;
    }

    private Type resolve(String descriptor) {
        Primitive primitive = Primitive.of(descriptor);
        if (primitive != null) {
            return Type.primitive(primitive);
        }
        if (descriptor.startsWith("[")) {
            Type element = of(descriptor.substring(1));
            return element.kind == Type.Kind.REFUSED ? element : Type.array(element);
        }
        String name = descriptor.substring(1, descriptor.length() - 1);
        Primitive boxed = Primitive.boxedBy(name);
        if (boxed != null) {
            return Type.box(boxed);
        }
        if (name.startsWith(Classes.GPU_PACKAGE) && name.endsWith("View")) {
            return Type.view(descriptor, Primitive.ofOpcodeLetter(name.charAt(Classes.GPU_PACKAGE.length())));
        }
        ClassInfo type = classes.find(name);
        if (type != null && type.isEnum()) {
            return Type.enumeration(descriptor);
        }
        return type != null && type.isRecord() ? record(descriptor, type) : Type.REFUSED;
    }

    private Type record(String descriptor, ClassInfo type) {
        List<Type> fields = new ArrayList<>();
        int parts = 0;
        for (ClassInfo.Field declared : instanceFields(type)) {
            Type field = of(declared.descriptor());
            parts += Math.max(1, field.parts.size());
            boolean plain = field.isPrimitive() || field.kind == Type.Kind.ENUM || field.kind == Type.Kind.RECORD;
            if (!plain || parts > MAX_RECORD_PARTS) {
                return Type.REFUSED;
            }
            fields.add(field);
        }
        return Type.aggregate(Type.Kind.RECORD, descriptor, fields);
    }

    private static List<ClassInfo.Field> instanceFields(ClassInfo type) {
        List<ClassInfo.Field> fields = new ArrayList<>();
        for (ClassInfo.Field field : type.fields.values()) {
            if (!field.is(ClassFile.ACC_STATIC)) {
                fields.add(field);
            }
        }
        return fields;
    }
}
