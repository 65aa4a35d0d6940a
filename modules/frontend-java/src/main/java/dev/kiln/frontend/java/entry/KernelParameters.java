package dev.kiln.frontend.java.entry;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.DeclaredClass;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The parameters of a kernel's signature, each a number, a struct or a buffer. */
public final class KernelParameters {
    private final Classes classes;
    private final Builder ir;
    private final List<Type> types = new ArrayList<>();

    public KernelParameters(Classes classes, Builder ir) {
        this.classes = classes;
        this.ir = ir;
    }

    /** Returns the type of a method's argument as far as it is declared. The receiver is the first. */
    public static Type declared(Types types, MethodInfo method, int index) {
        return ViewTypes.declared(types, method, index);
    }

    /** Returns whether one parameter can carry a value of a type. */
    public static boolean carries(Type type) {
        return !type.parts.isEmpty() && (!type.is(Type.Kind.ARRAY) || Storage.fitsBuffer(type.element()));
    }

    /** Adds a parameter, and returns its value. */
    public Value add(Type type) {
        int index = types.size();
        types.add(type);
        if (isShaped(type)) {
            return ViewTypes.unpack(type, parameter(type, index));
        }
        if (!isBuffer(type)) {
            return Storage.asArgument(type).unpack(ir, parameter(type, index), Set.of());
        }
        Operand length =
                type.is(Type.Kind.ARRAY) ? ir.cast(Cast.TRUNC, length(index), IrType.Scalar.I32) : length(index);
        return new ArrayValue(type, parameter(type, index), length, Set.of());
    }

    /**
     * Gives a kernel these parameters, and returns them as a caller sees them.
     *
     * @param written the addresses of the buffers that the kernel may write
     */
    public List<Parameter> declare(Function kernel, List<Operand> written) {
        List<Parameter> signature = new ArrayList<>();
        List<DeclaredClass> declared = new ArrayList<>();
        for (Type type : types) {
            int index = signature.size();
            signature.add(declare(kernel, type, index, !written.contains(parameter(type, index))));
            if (type.is(Type.Kind.ENUM) || (type.is(Type.Kind.RECORD) && !isShaped(type))) {
                declared.add(new DeclaredClass(index, Names.display(type.symbol), enumSizes(type)));
            }
        }
        if (!declared.isEmpty()) {
            kernel.stringAttributes.put(IrAttributes.PROPERTY + DeclaredClass.PROPERTY, DeclaredClass.format(declared));
        }
        return signature;
    }

    private static Parameter declare(Function kernel, Type type, int index, boolean readOnly) {
        if (!isBuffer(type)) {
            kernel.addParameter(parameter(type, index), Function.Promise.NONE);
            return Parameter.of(Storage.argumentLayout(type));
        }
        Function.Promise use = readOnly ? Function.Promise.READ_ONLY : Function.Promise.NONE;
        Parameter buffer;
        if (isShaped(type)) {
            kernel.addParameter(new Register(IrType.Scalar.PTR, "p" + index + ".allocated"), use);
            kernel.addParameter(parameter(type, index), use);
            List<Register> words = ViewTypes.words(type, parameter(type, index));
            for (int i = 0; i < words.size(); i++) {
                boolean size = i >= 1 && i <= ViewTypes.rank(type.symbol);
                kernel.addParameter(words.get(i), size ? Function.Promise.LONG_LENGTH : Function.Promise.NONE);
            }
            buffer = Parameter.memRef(ViewTypes.memRef(type));
        } else {
            boolean array = type.is(Type.Kind.ARRAY);
            kernel.addParameter(parameter(type, index), use);
            kernel.addParameter(length(index), array ? Function.Promise.INT_LENGTH : Function.Promise.LONG_LENGTH);
            ElementType element = Storage.elementType(type.element());
            buffer = array ? Parameter.array(element) : Parameter.view(element);
        }
        return readOnly ? buffer.asReadOnly() : buffer;
    }

    private List<Integer> enumSizes(Type type) {
        if (type.is(Type.Kind.ENUM)) {
            return List.of(classes.enumConstants(type.symbol).size());
        }
        List<Integer> sizes = new ArrayList<>(type.isNumber() ? List.of(-1) : List.of());
        for (Type member : type.members) {
            sizes.addAll(enumSizes(member));
        }
        return sizes;
    }

    private static boolean isBuffer(Type type) {
        return type.is(Type.Kind.ARRAY) || type.is(Type.Kind.VIEW) || isShaped(type);
    }

    private static boolean isShaped(Type type) {
        return ViewTypes.rank(type.symbol) > 1;
    }

    private static Register parameter(Type type, int index) {
        return new Register(
                isBuffer(type) ? IrType.Scalar.PTR : Storage.asArgument(type).form(), "p" + index);
    }

    private static Register length(int index) {
        return new Register(IrType.Scalar.I64, "p" + index + ".length");
    }
}
