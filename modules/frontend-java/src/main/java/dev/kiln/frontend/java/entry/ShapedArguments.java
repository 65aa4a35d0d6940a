package dev.kiln.frontend.java.entry;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.LiveLambda;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.internal.ValueShape.Kind;
import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Puts a kernel's arguments together from their shapes, with a parameter for each leaf. */
public final class ShapedArguments {
    /** One for each argument, and a placeholder for one that has a problem. */
    public final List<Value> values;

    public final List<String> problems = new ArrayList<>();

    private final Classes classes;
    private final Types types;
    private final MethodInfo method;
    private final KernelParameters parameters;
    private final List<String> texts = new ArrayList<>();

    public ShapedArguments(Classes classes, Types types, MethodInfo method, KernelParameters parameters) {
        this.classes = classes;
        this.types = types;
        this.method = method;
        this.parameters = parameters;
        int count = method.argumentTypes().size();
        values = new ArrayList<>(Collections.nCopies(count, Placeholder.REFUSED));
        var finder = new ArgumentShapes(classes, types, method);
        ValueShape[] shapes = new ValueShape[count];
        List<Integer> order = new ArrayList<>();
        for (int i = 0, fixed = 0; i < count; i++) {
            try {
                shapes[i] = finder.of(i);
                texts.add(shapes[i].toString());
                order.add(shapes[i].kind() == Kind.FIXED ? fixed++ : order.size(), i);
            } catch (UnfitArgument e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        for (int index : order) {
            try {
                values.set(index, argument(shapes[index], index));
            } catch (UnfitArgument e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Returns the kernel's property that tells a launch the shapes. It is empty if all are as declared. */
    public String property() {
        return ValueShape.join(ValueShape.trimmed(texts));
    }

    /** Returns the method that runs. Where the receiver is a lambda, what it captured takes its place among the values. */
    public MethodInfo dispatch() {
        MethodInfo target = method;
        while (!target.isStatic()
                && !target.is(ClassFile.ACC_PRIVATE)
                && values.getFirst() instanceof Aggregate receiver) {
            if (!receiver.is(Type.Kind.LAMBDA)) {
                MethodInfo own = classes.method(target.ref().in(receiver.type().symbol));
                return own == null ? target : own;
            }
            MethodInfo body =
                    target.hasCode() ? null : classes.method(receiver.code().implementation());
            if (body == null || !body.ref().isVoid() || body.isConstructor() || !takesAsTheyAre(body, target)) {
                break;
            }
            values.removeFirst();
            values.addAll(0, receiver.fields());
            target = body;
        }
        for (int i = 0; !target.equals(method) && i < values.size(); i++) {
            checkBuffer(target.argumentTypes().get(i), i);
        }
        return target;
    }

    /** A lambda's body declares what its interface had erased, and no cast stands between them here. */
    private void checkBuffer(ClassDesc declared, int index) {
        Value value = values.get(index);
        ClassDesc given = value.type().symbol;
        boolean takesAny = declared.equals(ConstantDescs.CD_Object) || declared.equals(Library.gpu("View"));
        if (!(value instanceof ArrayValue) || declared.equals(given) || takesAny) {
            return;
        }
        boolean generic = declared.isArray()
                && types.of(declared).is(Type.Kind.NONE)
                && given.isArray()
                && !given.componentType().isPrimitive();
        if (!generic) {
            values.set(index, Placeholder.REFUSED);
            problems.add("the lambda takes " + Dissection.withArticle(declared.displayName()) + ", but is given "
                    + Dissection.withArticle(given.displayName())
                    + ". Pass a buffer for an array of its elements, and a"
                    + " view for a view");
        }
    }

    /** Returns whether a lambda's body needs no conversion of the arguments of its interface's method. */
    private static boolean takesAsTheyAre(MethodInfo body, MethodInfo declared) {
        List<ClassDesc> taken = body.argumentTypes().reversed();
        List<ClassDesc> given = declared.type().parameterList().reversed();
        for (int i = 0; i < given.size(); i++) {
            if (!given.get(i).equals(taken.get(i))
                    && (given.get(i).isPrimitive() || taken.get(i).isPrimitive())) {
                return false;
            }
        }
        return true;
    }

    private Value argument(ValueShape shape, int index) throws UnfitArgument {
        ClassDesc declared = method.argumentTypes().get(index);
        Type wanted = ViewTypes.declared(types, method, index);
        if (shape.kind() == Kind.DECLARED) {
            return parameters.add(wanted);
        }
        Value value = widened(build(shape), wanted);
        if (wanted.isPrimitive() && value.is(Type.Kind.BOX) && value.type().primitive == wanted.primitive) {
            return ((Scalar) value).unboxed();
        }
        boolean fits = wanted.is(Type.Kind.NONE) || value.type().symbol.equals(declared);
        if (value.is(Type.Kind.NULL) ? declared.isPrimitive() || (index == 0 && !method.isStatic()) : !fits) {
            throw new UnfitArgument(ArgumentShapes.name(method, index) + " has the type " + declared.displayName()
                    + ", but is given "
                    + (value.is(Type.Kind.NULL)
                            ? "null"
                            : Dissection.withArticle(value.type().symbol.displayName()))
                    + ". Give it that type");
        }
        return value;
    }

    /** Converts a fixed number to a wider type, as an assignment would. */
    private static Value widened(Value value, Type wanted) {
        if (!(value instanceof Scalar number && number.operand() instanceof Constant constant)
                || !value.is(Type.Kind.BOX)
                || !(wanted.isPrimitive() || wanted.is(Type.Kind.BOX))) {
            return value;
        }
        TypeKind from = value.type().primitive;
        if (!Boxes.widens(
                from.upperBound().descriptorString(),
                wanted.primitive.upperBound().descriptorString())) {
            return value;
        }
        long bits = constant.bits();
        long wide = switch (wanted.primitive) {
            case FLOAT -> Float.floatToRawIntBits((float) bits);
            case DOUBLE ->
                Double.doubleToRawLongBits(from == TypeKind.FLOAT ? Float.intBitsToFloat((int) bits) : (double) bits);
            default -> bits;
        };
        Type type = Type.box(wanted.primitive).computed();
        return new Scalar(type, new Constant(type.parts.getFirst(), wide));
    }

    private Value build(ValueShape shape) throws UnfitArgument {
        List<String> words = shape.words();
        List<Value> parts = new ArrayList<>();
        for (ValueShape part : shape.parts()) {
            parts.add(build(part));
        }
        return switch (shape.kind()) {
            case DECLARED -> throw new UnfitArgument("the option " + ValueShape.KEY + " is damaged");
            case FIXED -> parts.getFirst();
            case LEAF -> parameters.add(leaf(words));
            case CONSTANT -> {
                Type type = leaf(words.subList(0, 1)).computed();
                yield new Scalar(type, new Constant(type.parts.getFirst(), Long.parseLong(words.get(1))));
            }
            case NULL -> Value.NULL;
            case TEXT -> Value.text(words.getFirst());
            case CLASS -> Token.ofClass(ClassDesc.ofDescriptor(words.getFirst()));
            case OBJECT -> object(ClassDesc.ofDescriptor(words.getFirst()), parts);
            case LAMBDA -> Aggregate.lambda(Lambda.of(LiveLambda.ofWords(words)), parts);
            case LIST -> list(ClassDesc.ofDescriptor(words.getFirst()), parts);
        };
    }

    private Type leaf(List<String> words) throws UnfitArgument {
        ClassDesc symbol = ClassDesc.ofDescriptor(words.getLast());
        Type type = words.size() > 1 ? types.viewOf(symbol) : types.of(symbol);
        if (!KernelParameters.carries(type)) {
            throw new UnfitArgument(Refusals.missingClass(symbol));
        }
        return type;
    }

    private Value object(ClassDesc type, List<Value> fields) throws UnfitArgument {
        if (classes.find(type) == null) {
            throw new UnfitArgument(Refusals.missingClass(type));
        }
        if (types.fields(type).size() != fields.size()) {
            throw new UnfitArgument(
                    "the class file of " + type.displayName() + " does not have the fields of the object"
                            + " that was passed. If it was rebuilt, start the program again; if it extends a class of the JDK"
                            + " that has fields, use a record");
        }
        return Aggregate.of(type, fields);
    }

    private static Value list(ClassDesc type, List<Value> elements) {
        return type.isArray() ? Aggregate.list(type, elements) : Aggregate.listOf(elements);
    }
}
