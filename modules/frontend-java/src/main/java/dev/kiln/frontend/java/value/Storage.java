package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The form that values of one type have outside registers: in an array, or among a kernel's arguments. There narrow
 * numbers are narrow, and a record is the struct of its {@link DataLayout}.
 */
public final class Storage {
    private final Type type;
    private final IrType form;

    /** For each part, where it is in the form, and its type in Java. */
    private final List<List<Integer>> paths = new ArrayList<>();

    private final List<TypeKind> kinds = new ArrayList<>();

    /** Null unless it is a record that can be moved in accesses wider than some field. */
    private final @Nullable WideAccess wide;

    private Storage(Type type, IrType form, @Nullable WideAccess wide) {
        this.type = type;
        this.form = form;
        this.wide = wide;
        addPaths(form, List.of());
        addKinds(type);
    }

    /** Returns the form of an array's elements. A row of an array of arrays is its address and its length. */
    public static Storage inArray(Type element) {
        boolean plain = element.isNumber() || element.is(Type.Kind.RECORD);
        if (!plain) {
            return new Storage(element, new IrType.Struct(element.parts), null);
        }
        DataLayout layout = layout(element);
        return new Storage(
                element, formOf(layout, IrType.Scalar.I8), element.isNumber() ? null : WideAccess.of(layout));
    }

    /** Returns the form of a kernel's argument that is a number or a record. */
    public static Storage asArgument(Type type) {
        return new Storage(type, formOf(argumentLayout(type), IrType.Scalar.I1), null);
    }

    /** Kernel ABI 1 passes nested records as one flat struct. */
    public static DataLayout argumentLayout(Type type) {
        return type.isNumber() ? layout(type) : layout(type).flattened();
    }

    /** Returns the bytes of one element of an array. */
    public static int size(Type element) {
        if (element.isNumber() || element.is(Type.Kind.RECORD)) {
            return layout(element).size();
        }
        int end = 0;
        int alignment = 1;
        for (IrType.Scalar part : element.parts) {
            int bytes = Math.ceilDiv(part.bits(), Byte.SIZE);
            end = Math.ceilDiv(end, bytes) * bytes + bytes;
            alignment = Math.max(alignment, bytes);
        }
        return Math.ceilDiv(end, alignment) * alignment;
    }

    /** Returns the type of a buffer's elements, where a {@code boolean} is a byte. */
    public static ElementType elementType(TypeKind primitive) {
        return switch (primitive) {
            case BOOLEAN, BYTE -> ElementType.I8;
            case SHORT, CHAR -> ElementType.I16;
            case INT -> ElementType.I32;
            case LONG -> ElementType.I64;
            case FLOAT -> ElementType.F32;
            case DOUBLE -> ElementType.F64;
            case REFERENCE, VOID -> throw new IllegalArgumentException("a number is expected");
        };
    }

    /** Returns whether a buffer can hold a declared type: a primitive, or a record with a number in it. */
    public static boolean fitsBuffer(Type element) {
        return element.isPrimitive() || (element.is(Type.Kind.RECORD) && !element.parts.isEmpty());
    }

    /** Returns the type of the buffer behind an array of primitives or of records. The runtime names records alike. */
    public static ElementType elementType(Type element) {
        if (element.isNumber()) {
            return elementType(element.primitive);
        }
        ElementType narrow = narrowFloat(element);
        return narrow != null
                ? narrow
                : ElementType.record(Names.internal(element.symbol).replace('/', '.'), layout(element, true));
    }

    private static @Nullable ElementType narrowFloat(Type record) {
        return record.symbol.equals(Library.gpu("Half"))
                ? ElementType.F16
                : record.symbol.equals(Library.gpu("BFloat16")) ? ElementType.BF16 : null;
    }

    /** Returns the IR type that is exactly as wide as a primitive. */
    public static IrType.Scalar scalarType(TypeKind primitive) {
        return primitive == TypeKind.BOOLEAN ? IrType.Scalar.I1 : IrType.Scalar.of(elementType(primitive));
    }

    private static DataLayout layout(Type type) {
        return layout(type, false);
    }

    /** @param namesFloats whether a 16-bit float is given as one, and not as the record of its bits that it is in code */
    private static DataLayout layout(Type type, boolean namesFloats) {
        if (type.isNumber()) {
            return DataLayout.scalar(type.primitive == TypeKind.BOOLEAN ? ElementType.I1 : elementType(type.primitive));
        }
        ElementType narrow = namesFloats ? narrowFloat(type) : null;
        if (narrow != null) {
            return DataLayout.scalar(narrow);
        }
        List<DataLayout> members = new ArrayList<>();
        for (Type member : type.members) {
            members.add(layout(member, namesFloats));
        }
        return DataLayout.struct(members);
    }

    private static IrType formOf(DataLayout layout, IrType.Scalar flag) {
        if (layout.members().isEmpty() && layout.size() > 0) {
            ElementType scalar = layout.scalars().getFirst();
            return scalar == ElementType.I1 ? flag : IrType.Scalar.of(scalar);
        }
        List<IrType> fields = new ArrayList<>();
        for (DataLayout member : layout.members()) {
            fields.add(formOf(member, flag));
        }
        return new IrType.Struct(fields);
    }

    private void addPaths(IrType within, List<Integer> path) {
        if (!(within instanceof IrType.Struct struct)) {
            paths.add(path);
            return;
        }
        for (int i = 0; i < struct.fields().size(); i++) {
            List<Integer> deeper = new ArrayList<>(path);
            deeper.add(i);
            addPaths(struct.fields().get(i), deeper);
        }
    }

    private void addKinds(Type within) {
        if (within.is(Type.Kind.RECORD)) {
            for (Type member : within.members) {
                addKinds(member);
            }
        } else {
            kinds.addAll(Collections.nCopies(within.parts.size(), within.primitive));
        }
    }

    public IrType form() {
        return form;
    }

    /** Loads an array's element. Every array is aligned to 16 bytes, or to the largest power of two in its element's size. */
    public Value load(Builder ir, Operand address, Set<Origin> origins) {
        if (wide == null) {
            return unpack(ir, ir.load(form, address), origins);
        }
        List<Operand> parts = new ArrayList<>();
        for (Operand scalar : wide.load(ir, address)) {
            parts.add(widen(ir, kinds.get(parts.size()), scalar));
        }
        return Value.of(type, parts, origins);
    }

    public void store(Builder ir, Operand address, Value value) {
        if (wide == null) {
            ir.store(pack(ir, value), address);
            return;
        }
        List<Operand> scalars = new ArrayList<>();
        for (Operand part : value.parts()) {
            scalars.add(narrow(ir, kinds.get(scalars.size()), part));
        }
        wide.store(ir, address, scalars);
    }

    /** Returns the value that an operand of this form stands for. */
    public Value unpack(Builder ir, Operand packed, Set<Origin> origins) {
        List<Operand> parts = new ArrayList<>();
        for (int i = 0; i < paths.size(); i++) {
            parts.add(widen(ir, kinds.get(i), paths.get(i).isEmpty() ? packed : ir.extract(packed, paths.get(i))));
        }
        return Value.of(type, parts, origins);
    }

    /** Returns a value as an array holds it. */
    public Operand pack(Builder ir, Value value) {
        List<Operand> parts = value.parts();
        Operand packed = new Operand.Poison(form);
        for (int i = 0; i < paths.size(); i++) {
            Operand part = narrow(ir, kinds.get(i), parts.get(i));
            packed = paths.get(i).isEmpty() ? part : ir.insert(packed, paths.get(i), part);
        }
        return packed;
    }

    /** Likewise, for a value whose parts are all constants or globals. */
    public Operand constant(Value value) {
        return constant(form, value.parts().iterator());
    }

    private static Operand constant(IrType within, Iterator<Operand> parts) {
        if (!(within instanceof IrType.Struct struct)) {
            Operand part = parts.next();
            return part instanceof Constant number ? new Constant((IrType.Scalar) within, number.bits()) : part;
        }
        List<Operand> fields = new ArrayList<>();
        for (IrType field : struct.fields()) {
            fields.add(constant(field, parts));
        }
        return new Operand.Composite(struct, fields);
    }

    /** Turns a narrow primitive into the {@code int} that the JVM computes with, and leaves any other part as it is. */
    public static Operand widen(Builder ir, TypeKind kind, Operand part) {
        boolean signed = kind == TypeKind.BYTE || kind == TypeKind.SHORT;
        return Primitives.isNarrow(kind) ? ir.cast(signed ? Cast.SEXT : Cast.ZEXT, part, IrType.Scalar.I32) : part;
    }

    private static Operand narrow(Builder ir, TypeKind kind, Operand part) {
        if (!Primitives.isNarrow(kind)) {
            return part;
        }
        Operand whole = kind == TypeKind.BOOLEAN ? ir.binary(Binary.AND, part, Constant.i32(1)) : part;
        return ir.cast(Cast.TRUNC, whole, IrType.Scalar.of(elementType(kind)));
    }
}
