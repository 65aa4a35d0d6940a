package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Primitives;
import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each class its type on the device, or {@link Type#NONE} where it has none. */
public final class Types {
    /** The classes of views, and their elements. */
    public static final Map<ClassDesc, TypeKind> VIEWS = Map.of(
            Library.gpu("ByteView"), TypeKind.BYTE,
            Library.gpu("ShortView"), TypeKind.SHORT,
            Library.gpu("IntView"), TypeKind.INT,
            Library.gpu("LongView"), TypeKind.LONG,
            Library.gpu("FloatView"), TypeKind.FLOAT,
            Library.gpu("DoubleView"), TypeKind.DOUBLE);

    public static final ClassDesc RECORD_VIEW = Library.gpu("RecordView");

    private static final int MAX_RECORD_PARTS = 1024;
    private static final int MAX_NESTING = 64;

    private final Classes classes;
    private final Map<ClassDesc, Type> known = new HashMap<>();
    private final Map<ClassDesc, List<FieldInfo>> fields = new HashMap<>();
    private int nesting;

    public Types(Classes classes) {
        this.classes = classes;
    }

    public Type of(ClassDesc symbol) {
        Type type = known.get(symbol);
        if (type == null) {
            known.put(symbol, Type.NONE); // What a record that holds itself finds.
            type = ++nesting > MAX_NESTING ? Type.NONE : resolve(symbol);
            nesting--;
            known.put(symbol, type);
        }
        return type;
    }

    /** Returns the type of a view of records. */
    public Type viewOf(ClassDesc record) {
        return Storage.fitsBuffer(of(record)) ? Type.view(RECORD_VIEW, of(record)) : Type.NONE;
    }

    /**
     * Returns the type in which a value can leave its thread: that of a number, or of a record of such values. Else it
     * is {@link Type#NONE}. Unlike {@link #of}, it knows what the fields of a generic record hold. Whoever moves the
     * value checks what may be null.
     */
    public Type asNumbers(Type value) {
        if (value.isNumber()) {
            return value;
        }
        if (value.is(Type.Kind.CHOICE) && value.members.size() == 1) {
            return asNumbers(value.members.getFirst());
        }
        ClassInfo info = value.is(Type.Kind.RECORD) ? classes.find(value.symbol) : null;
        if (info == null || !info.isRecord() || value.parts.size() > MAX_RECORD_PARTS) {
            return Type.NONE;
        }
        List<Type> members = new ArrayList<>();
        for (FieldInfo field : fields(value.symbol)) {
            members.add(field.type.isPrimitive() ? of(field.type) : asNumbers(value.members.get(members.size())));
        }
        return members.contains(Type.NONE) ? Type.NONE : Type.record(value.symbol, members);
    }

    /** Returns the names of a class's instance fields, in the order of {@link #fields}. */
    public List<String> fieldNames(ClassDesc type) {
        List<String> names = new ArrayList<>();
        for (FieldInfo field : fields(type)) {
            names.add(field.name);
        }
        return names;
    }

    /**
     * Returns a form in which a local array can hold objects that are no plain records: those of a class whose fields are
     * final and plain, or of a sealed type's classes. It is a choice that may be null, or else {@link Type#NONE}.
     */
    public Type inLongArray(ClassDesc symbol) {
        List<Type> options = new ArrayList<>();
        Set<ClassDesc> seen = new HashSet<>();
        for (var work = new ArrayDeque<>(List.of(symbol)); !work.isEmpty(); ) {
            ClassInfo info = classes.find(work.remove());
            if (info == null || Library.isJdk(info.type) || (info.isAbstract() && info.permitted.isEmpty())) {
                return Type.NONE;
            }
            if (seen.add(info.type)) {
                work.addAll(info.isEnum() ? List.of() : info.permitted);
                if (info.isEnum() || !info.isAbstract()) {
                    options.add(info.isEnum() ? of(info.type) : record(info));
                }
            }
        }
        return options.isEmpty() || options.contains(Type.NONE) ? Type.NONE : Type.choice(symbol, options);
    }

    private Type resolve(ClassDesc symbol) {
        TypeKind primitive = Primitives.kindOf(symbol);
        if (primitive != null) {
            return Type.declared(primitive);
        }
        if (symbol.isArray()) {
            Type element = of(symbol.componentType());
            return element.is(Type.Kind.NONE) ? element : Type.array(element);
        }
        TypeKind boxed = Primitives.boxedBy(symbol);
        if (boxed != null) {
            return Type.box(boxed);
        }
        TypeKind viewed = VIEWS.get(symbol);
        if (viewed != null) {
            return Type.view(symbol, Type.declared(viewed));
        }
        ClassInfo info = classes.find(symbol);
        if (info != null && info.isEnum()) {
            return Type.enumeration(symbol);
        }
        return info != null && info.isRecord() ? record(info) : Type.NONE;
    }

    private Type record(ClassInfo info) {
        List<Type> members = new ArrayList<>();
        int parts = 0;
        for (FieldInfo declared : fields(info.type)) {
            Type field = of(declared.type);
            parts += Math.max(1, field.parts.size());
            boolean plain = field.isPrimitive() || field.is(Type.Kind.ENUM) || field.is(Type.Kind.RECORD);
            if (!plain || !declared.is(ClassFile.ACC_FINAL) || parts > MAX_RECORD_PARTS) {
                return Type.NONE;
            }
            members.add(field);
        }
        return Type.record(info.type, members);
    }

    /** Returns the instance fields of a class, those of its superclasses first. */
    public List<FieldInfo> fields(ClassDesc type) {
        List<FieldInfo> all = fields.get(type);
        if (all == null) {
            all = new ArrayList<>();
            for (ClassInfo info : classes.lineage(type).reversed()) {
                for (FieldInfo field : info.fields.values()) {
                    if (!field.is(ClassFile.ACC_STATIC)) {
                        all.add(field);
                    }
                }
            }
            fields.put(type, all);
        }
        return all;
    }
}
