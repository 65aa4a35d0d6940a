package dev.kiln.frontend.java.entry;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.MemRefType;
import dev.kiln.target.portable.IrType;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * The views that their class alone does not describe, as parameters. One of records has its element in the method's generic
 * signature. One of two or three dimensions is an object of a flat view, its sizes and all strides but the last, and is passed
 * as a memref, so that it takes a shaped buffer.
 */
final class ViewTypes {
    private static final String SHAPED_END = "D;";

    private ViewTypes() {}

    /** Returns the type of an argument as far as the method declares it. The receiver is the first. */
    static Type declared(Types types, MethodInfo method, int index) {
        ClassDesc declared = method.argumentTypes().get(index);
        int rank = rank(declared);
        ClassDesc flatClass = rank > 1 ? flatClass(declared) : declared;
        Type flat = types.of(flatClass);
        if (flatClass.equals(Types.RECORD_VIEW)) {
            ClassDesc element = method.typeArgument(index - (method.isStatic() ? 0 : 1));
            flat = element == null ? Type.NONE : types.viewOf(element);
        }
        if (rank == 1 || flat.is(Type.Kind.NONE)) {
            return flat;
        }
        List<Value> fields = new ArrayList<>(List.of(Value.poison(flat)));
        while (fields.size() < 2 * rank) {
            fields.add(Value.poison(Type.LONG));
        }
        return Aggregate.of(declared, fields).type();
    }

    /** Returns 2 or 3 for a class such as {@code FloatView2D}, and 1 for any other. */
    static int rank(ClassDesc type) {
        String name = type.descriptorString();
        boolean shaped = name.endsWith(SHAPED_END) && Library.contains(type) && !Library.isJdk(type);
        return shaped ? name.charAt(name.length() - SHAPED_END.length() - 1) - '0' : 1;
    }

    static ClassDesc flatClass(ClassDesc shaped) {
        String name = shaped.displayName();
        return Library.gpu(name.substring(0, name.length() - "2D".length()));
    }

    /** The offset is 0, so the launch moves a buffer's own into the address. */
    static MemRefType memRef(Type shaped) {
        long[] sizes = new long[rank(shaped.symbol)];
        Arrays.fill(sizes, MemRefType.DYNAMIC);
        long[] strides = sizes.clone();
        strides[strides.length - 1] = 1;
        return MemRefType.of(Storage.elementType(shaped.members.getFirst().element()), sizes)
                .withLayout(0, strides);
    }

    /** Returns the words of a memref's descriptor that follow its two addresses: the offset, the sizes and the strides. */
    static List<Register> words(Type shaped, Register address) {
        List<Register> words = new ArrayList<>();
        while (words.size() <= 2 * rank(shaped.symbol)) {
            words.add(new Register(IrType.Scalar.I64, address.name() + ".word" + words.size()));
        }
        return words;
    }

    /** A shaped view checks its own indices, and nothing reads its flat view's length. */
    static Value unpack(Type shaped, Register address) {
        List<Register> words = words(shaped, address);
        Operand unused = words.getFirst();
        List<Value> fields =
                new ArrayList<>(List.of(new ArrayValue(shaped.members.getFirst(), address, unused, Set.of())));
        for (Register word : words.subList(1, words.size() - 1)) {
            fields.add(new Scalar(Type.LONG, word));
        }
        return Aggregate.of(shaped.symbol, fields);
    }
}
