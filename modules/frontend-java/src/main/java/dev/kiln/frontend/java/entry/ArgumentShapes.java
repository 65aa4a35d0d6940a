package dev.kiln.frontend.java.entry;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.internal.ValueShape.Kind;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** Finds the shapes of a kernel's arguments: those that the module gives, or else those that the declared types imply. */
public final class ArgumentShapes {
    private final Classes classes;
    private final Types types;
    private final MethodInfo method;
    private int values;

    public ArgumentShapes(Classes classes, Types types, MethodInfo method) {
        this.classes = classes;
        this.types = types;
        this.method = method;
    }

    /** Returns whether a kernel's arguments are each one parameter, as those of most are. */
    public static boolean arePlain(Classes classes, Types types, MethodInfo method) {
        boolean plain = method.isStatic()
                && classes.option(ValueShape.KEY).isEmpty()
                && classes.option(ModuleKeys.CONSTANT).isEmpty();
        for (int i = 0; plain && i < method.type().parameterCount(); i++) {
            plain = KernelParameters.carries(ViewTypes.declared(types, method, i));
        }
        return plain;
    }

    /** Returns whether a method can be compiled as a kernel with no more knowledge of its arguments than it has. */
    public boolean areKnown() {
        try {
            for (int i = 0; i < method.argumentTypes().size(); i++) {
                of(i);
            }
            return true;
        } catch (UnfitArgument _) {
            return false;
        }
    }

    /** Returns the shape of one argument. The receiver is the first. */
    public ValueShape of(int index) throws UnfitArgument {
        List<String> given = classes.option(ValueShape.KEY);
        int count = method.argumentTypes().size();
        if (given.size() > count) {
            throw new UnfitArgument("parameter " + (given.size() - 1) + " is fixed or given an example, but the kernel"
                    + " has only " + count + ", which count from 0");
        }
        ValueShape shape;
        try {
            shape = ValueShape.parse(ValueShape.at(given, index));
        } catch (IllegalArgumentException e) {
            throw new UnfitArgument("the option " + ValueShape.KEY + " is damaged. Use withConstant or withShapeOf");
        }
        ClassDesc declared = method.argumentTypes().get(index);
        var literals = new FixedLiterals(classes, types, method, index);
        boolean receiver = index == 0 && !method.isStatic();
        if (shape.kind() == Kind.DECLARED
                && (receiver
                        || literals.apply()
                        || !KernelParameters.carries(ViewTypes.declared(types, method, index)))) {
            values = 0;
            shape = implied(declared, index, 0);
        }
        return literals.fix(shape);
    }

    private ValueShape implied(ClassDesc declared, int index, int depth) throws UnfitArgument {
        Type type = types.of(declared);
        if (KernelParameters.carries(type) && !type.is(Type.Kind.RECORD)) {
            return new ValueShape(Kind.LEAF, List.of(declared.descriptorString()), List.of());
        }
        ClassInfo info = classes.find(declared);
        if (info == null && declared.isClassOrInterface() && !Library.isJdk(declared)) {
            throw new UnfitArgument(Refusals.missingClass(declared));
        }
        if (declared.isArray() && !types.of(declared.componentType()).is(Type.Kind.NONE)) {
            throw unfit(index, declared, "which a kernel cannot take. Use an array of one dimension, or a FloatView2D");
        }
        if (info == null
                || info.isAbstract()
                || Library.isJdk(declared)
                || declared.equals(Types.RECORD_VIEW)
                || depth > Dissection.MAX_DEPTH) {
            throw unfit(
                    index,
                    declared,
                    "so the code depends on what is passed. Name the kernel by a method reference, so that each launch"
                            + " says that, or give KernelModule.withShapeOf an example, or call it from another kernel");
        }
        List<ValueShape> fields = new ArrayList<>();
        for (FieldInfo field : types.fields(declared)) {
            if (!field.is(ClassFile.ACC_FINAL)) {
                throw unfit(
                        index, declared, "whose field " + field.name + " is not final. Make it final, or use a record");
            }
            if (++values > Dissection.MAX_VALUES) {
                throw unfit(index, declared, "and the limit is " + Dissection.MAX_VALUES + " values. Use a buffer");
            }
            boolean flatView = fields.isEmpty() && ViewTypes.rank(declared) > 1;
            fields.add(implied(flatView ? ViewTypes.flatClass(declared) : field.type, index, depth + 1));
        }
        return new ValueShape(Kind.OBJECT, List.of(declared.descriptorString()), fields);
    }

    private UnfitArgument unfit(int index, ClassDesc culprit, String why) {
        ClassDesc declared = method.argumentTypes().get(index);
        return new UnfitArgument(name(method, index) + " has the type " + declared.displayName()
                + (culprit.equals(declared) ? "" : ", which holds " + Dissection.withArticle(culprit.displayName()))
                + ", " + why);
    }

    /** Returns what messages call an argument. They count from 0, as {@code withShapeOf} and {@code --const} do. */
    static String name(MethodInfo method, int index) {
        return index == 0 && !method.isStatic() ? "the kernel's object" : "parameter " + index;
    }
}
