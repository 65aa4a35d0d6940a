package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.CompileException;
import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.DeclaredClass;
import dev.kiln.target.portable.FaultSite;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes the function that a launch enters: it unpacks the arguments and calls the method. */
final class KernelEntry {
    private final Program program;
    private final KernelUnit unit;
    private final MethodInfo method;
    private final Place place;
    private final Builder ir = new Builder(FunctionWriter.ENTRY);

    KernelEntry(KernelUnit unit, MethodInfo method) {
        this.unit = unit;
        this.method = method;
        program = unit.program;
        place = new Place(method, method.hasCode() ? method.code().line(0) : 0, null);
    }

    void write() {
        if (method.isInLibrary()) {
            throw new CompileException(
                    method + " is a method of a library and not a kernel. Write a static method that calls it");
        }
        if (!method.isStatic() || !method.hasCode() || !method.ref().isVoid()) {
            program.report(place, Refusals.NOT_A_KERNEL);
            return;
        }
        List<Type> types = new ArrayList<>();
        List<Value> arguments = new ArrayList<>();
        for (ClassDesc declared : method.type().parameterList()) {
            Type type = accepted(declared, types.size());
            arguments.add(type.is(Type.Kind.NONE) ? Placeholder.REFUSED : unpack(type, types.size()));
            types.add(type);
        }
        Copy body = unit.kernel(method, arguments);
        if (!types.contains(Type.NONE)) {
            List<Operand> operands = body.key().passed(arguments);
            if (body.effects().canFail) {
                operands.add(FunctionWriter.FAULT);
            }
            ir.call(body.function(), operands);
            ir.returnWith(null);
            define(types, body.effects());
        }
    }

    private Type accepted(ClassDesc declared, int index) {
        Type type = program.types.of(declared);
        if (!type.parts.isEmpty() && (!type.is(Type.Kind.ARRAY) || Storage.fitsBuffer(type.element()))) {
            return type;
        }
        program.report(
                place,
                program.isMissing(declared) ? Refusals.missingClass(declared) : Refusals.parameter(index, declared));
        return Type.NONE;
    }

    private static boolean isBuffer(Type type) {
        return type.is(Type.Kind.ARRAY) || type.is(Type.Kind.VIEW);
    }

    private static Register parameter(Type type, int index) {
        return new Register(
                isBuffer(type) ? IrType.Scalar.PTR : Storage.asArgument(type).form(), "p" + index);
    }

    private static Register length(int index) {
        return new Register(IrType.Scalar.I64, "p" + index + ".length");
    }

    private Value unpack(Type type, int index) {
        if (!isBuffer(type)) {
            return Storage.asArgument(type).unpack(ir, parameter(type, index), Set.of());
        }
        Operand length =
                type.is(Type.Kind.ARRAY) ? ir.cast(Cast.TRUNC, length(index), IrType.Scalar.I32) : length(index);
        return new ArrayValue(type, parameter(type, index), length, Set.of());
    }

    private void define(List<Type> types, Effects effects) {
        var kernel = new Function(program.module.exportedName(method.toString()), IrType.Scalar.VOID, ir);
        List<String> signature = new ArrayList<>();
        for (Type type : types) {
            int index = signature.size();
            signature.add(declare(kernel, type, index, !effects.writes.contains(Origin.parameter(index)))
                    .toString());
        }
        if (effects.canFail) {
            kernel.addParameter(FunctionWriter.FAULT, Function.Promise.NONE);
            signature.add(Parameter.fault().toString());
        }
        if (effects.convergent) {
            kernel.attributes.add(Function.Attribute.CONVERGENT);
        }
        kernel.stringAttributes.put(IrAttributes.KERNEL, "");
        kernel.stringAttributes.put(IrAttributes.NAME, Names.display(method.owner.type) + "#" + method.stableName());
        kernel.stringAttributes.put(IrAttributes.SIGNATURE, String.join(", ", signature));
        if (effects.canFail && !unit.sites.isEmpty()) {
            kernel.stringAttributes.put(IrAttributes.PROPERTY + FaultSite.PROPERTY, unit.sites.table());
        }
        describeClasses(kernel, types);
        program.add(kernel);
    }

    private void describeClasses(Function kernel, List<Type> types) {
        List<DeclaredClass> declared = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Type type = types.get(i);
            if (type.is(Type.Kind.ENUM) || type.is(Type.Kind.RECORD)) {
                declared.add(new DeclaredClass(i, Names.display(type.symbol), enumSizes(type)));
            }
        }
        if (!declared.isEmpty()) {
            kernel.stringAttributes.put(IrAttributes.PROPERTY + DeclaredClass.PROPERTY, DeclaredClass.format(declared));
        }
    }

    private List<Integer> enumSizes(Type type) {
        if (type.is(Type.Kind.ENUM)) {
            return List.of(program.classes
                    .lineage(type.symbol)
                    .getFirst()
                    .enumConstants()
                    .size());
        }
        List<Integer> sizes = new ArrayList<>(type.isNumber() ? List.of(-1) : List.of());
        for (Type member : type.members) {
            sizes.addAll(enumSizes(member));
        }
        return sizes;
    }

    /** Adds the IR parameters for one of the method's, and returns it as a caller sees it. */
    private static Parameter declare(Function kernel, Type type, int index, boolean readOnly) {
        if (!isBuffer(type)) {
            kernel.addParameter(parameter(type, index), Function.Promise.NONE);
            return Parameter.of(Storage.argumentLayout(type));
        }
        boolean array = type.is(Type.Kind.ARRAY);
        kernel.addParameter(parameter(type, index), readOnly ? Function.Promise.READ_ONLY : Function.Promise.NONE);
        kernel.addParameter(length(index), array ? Function.Promise.INT_LENGTH : Function.Promise.LONG_LENGTH);
        ElementType element = Storage.elementType(type.element());
        Parameter buffer = array ? Parameter.array(element) : Parameter.view(element);
        return readOnly ? buffer.asReadOnly() : buffer;
    }
}
