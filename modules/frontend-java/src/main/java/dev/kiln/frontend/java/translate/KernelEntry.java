package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.entry.ArgumentShapes;
import dev.kiln.frontend.java.entry.KernelParameters;
import dev.kiln.frontend.java.entry.ShapedArguments;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.state.FunctionWriter;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.LocalMemory;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.portable.FaultSite;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.ClassFile;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** Writes the function that a launch enters: it unpacks the arguments and calls the method. */
final class KernelEntry {
    /** What every GPU allows. */
    private static final int MAX_LEAF_BYTES = 4096;

    private final Program program;
    private final KernelUnit unit;
    private final MethodInfo method;
    private final Place place;
    private final Builder ir = new Builder(FunctionWriter.ENTRY);
    private final KernelParameters parameters;

    KernelEntry(KernelUnit unit, MethodInfo method) {
        this.unit = unit;
        this.method = method;
        program = unit.program;
        parameters = new KernelParameters(program.classes, ir);
        place = new Place(method, method.firstLine(), null);
    }

    void write() {
        program.module.locate(ir, place);
        if (method.isInLibrary() && !method.is(ClassFile.ACC_ABSTRACT)) {
            throw new CompileException(
                    method + " is a method of a library and not a kernel. Write a static method that calls it");
        }
        if (!method.ref().isVoid() || method.name.equals(ConstantDescs.INIT_NAME)) {
            program.report(place, Refusals.NOT_A_KERNEL);
        } else if (ArgumentShapes.arePlain(program.classes, program.types, method)) {
            List<Value> arguments = new ArrayList<>();
            for (int i = 0; i < method.type().parameterCount(); i++) {
                arguments.add(parameters.add(KernelParameters.declared(program.types, method, i)));
            }
            enter(method, arguments, "");
        } else {
            var arguments = new ShapedArguments(program.classes, program.types, method, parameters);
            MethodInfo target = arguments.dispatch();
            for (String problem : arguments.problems) {
                program.report(place, problem);
            }
            enter(target, arguments.values, arguments.property());
        }
    }

    private void enter(MethodInfo target, List<Value> arguments, String shapes) {
        if (!target.hasCode()) {
            program.report(place, Refusals.NOT_A_KERNEL);
            return;
        }
        if (!target.targetCode().isEmpty()) {
            program.report(
                    place, "a kernel's own method cannot have @TargetCode. Move that to a helper which it calls");
        }
        Copy body = unit.kernel(target, arguments);
        if (!arguments.contains(Placeholder.REFUSED)) {
            List<Operand> operands = body.key().passed(arguments);
            if (body.effects().canFail) {
                operands.add(FunctionWriter.FAULT);
            }
            // No line makes this call. With one, a profiler would charge the whole kernel to that line.
            program.module.locate(ir, new Place(method, 0, null));
            ir.call(body.function(), operands);
            program.module.locate(ir, place);
            ir.returnWith(null);
            define(body.effects(), written(arguments, body), shapes);
        }
    }

    /** Returns the addresses of the arrays among the arguments that the method may write. */
    private static List<Operand> written(List<Value> arguments, Copy body) {
        List<Operand> addresses = new ArrayList<>();
        List<Value> inside = body.key().arguments();
        for (int i = 0; i < arguments.size(); i++) {
            List<ArrayValue> passed = arguments.get(i).arrays();
            List<ArrayValue> seen = inside.get(i).arrays();
            for (int array = 0; array < passed.size(); array++) {
                if (!Collections.disjoint(body.effects().writes, seen.get(array).origins())) {
                    addresses.add(passed.get(array).address());
                }
            }
        }
        return addresses;
    }

    private void define(Effects effects, List<Operand> written, String shapes) {
        var kernel = new Function(program.module.exportedName(method.toString()), IrType.Scalar.VOID, ir);
        kernel.start = place;
        List<Parameter> signature = parameters.declare(kernel, written);
        if (effects.canFail) {
            kernel.addParameter(FunctionWriter.FAULT, Function.Promise.NONE);
            signature.add(Parameter.fault());
        }
        if (effects.convergent) {
            kernel.attributes.add(Function.Attribute.CONVERGENT);
        }
        var text = new StringJoiner(", ");
        for (Parameter parameter : signature) {
            text.add(parameter.toString());
        }
        kernel.stringAttributes.put(IrAttributes.KERNEL, "");
        kernel.stringAttributes.put(IrAttributes.NAME, Names.display(method.owner.type) + "#" + method.stableName());
        kernel.stringAttributes.put(IrAttributes.SIGNATURE, text.toString());
        kernel.stringAttributes.put(IrAttributes.PROPERTY + LocalMemory.PLACE, place.position());
        if (effects.canFail && !unit.sites.isEmpty()) {
            kernel.stringAttributes.put(IrAttributes.PROPERTY + FaultSite.PROPERTY, unit.sites.table());
        }
        if (!shapes.isEmpty()) {
            kernel.stringAttributes.put(IrAttributes.PROPERTY + ValueShape.KEY, shapes);
            int bytes = KernelSignature.of("", signature).argumentBytes();
            if (bytes > MAX_LEAF_BYTES) {
                program.report(
                        place,
                        "the numbers and views in the kernel's objects take " + bytes + " bytes, and a launch passes"
                                + " at most " + MAX_LEAF_BYTES + ". Keep the numbers in a buffer, or split the kernel");
            }
        }
        unit.block.describe(kernel.stringAttributes);
        program.add(kernel);
    }
}
