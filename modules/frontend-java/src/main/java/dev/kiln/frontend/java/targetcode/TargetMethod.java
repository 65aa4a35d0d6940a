package dev.kiln.frontend.java.targetcode;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.InlineAssembly;
import dev.kiln.frontend.java.ir.IrModule;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.internal.Replacement;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Annotation;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method that has code for some targets, as a module holds it: the two functions of a {@link Replacement}. Left as
 * they are, they send each call to the Java body, so a target of any kind can compile the module.
 */
public final class TargetMethod {
    private static final Label ENTRY = new Label("entry");

    private final MethodInfo method;
    private final List<Declaration> declarations = new ArrayList<>();
    private final Callee placeholder;
    private final Callee test;

    /** Whether the Java body makes threads meet. */
    public boolean bodyIsConvergent;

    /** Adds the functions of a method that has no {@link #problem} to a module. */
    public TargetMethod(MethodInfo method, IrModule module) {
        this.method = method;
        for (Annotation annotation : method.targetCode()) {
            declarations.add(new Declaration(annotation));
        }
        String symbol = module.privateName(method.name);
        IrType result =
                method.ref().isVoid() ? IrType.Scalar.VOID : form(method.type().returnType());
        Function stub = returning(symbol, result, result == IrType.Scalar.VOID ? null : new Operand.Poison(result));
        for (int i = 0; i < method.type().parameterCount(); i++) {
            stub.addParameter(new Register(form(method.type().parameterType(i)), "p" + i), Function.Promise.NONE);
        }
        Function isReplaced = returning(symbol + Replacement.TEST, IrType.Scalar.I1, Constant.FALSE);
        module.add(stub);
        module.add(isReplaced);
        placeholder = stub.callee();
        test = isReplaced.callee();
    }

    /** Returns why a method cannot have the code that it carries, or null if it can. */
    public static @Nullable String problem(MethodInfo method) {
        boolean fits = method.isStatic() && method.type().returnType().isPrimitive();
        for (ClassDesc type : method.type().parameterList()) {
            fits &= type.isPrimitive()
                    || (type.isArray() && type.componentType().isPrimitive())
                    || Types.VIEWS.containsKey(type);
        }
        String problem = fits
                ? null
                : "a method with @TargetCode is static, takes primitives, their arrays and views, and returns a"
                        + " primitive or nothing. Move the code to such a helper";
        for (Annotation annotation : method.targetCode()) {
            problem = problem != null ? problem : new Declaration(annotation).problem();
        }
        return problem;
    }

    private static Function returning(String name, IrType type, @Nullable Operand result) {
        var body = new Builder(ENTRY);
        body.returnWith(result);
        var function = new Function(name, type, body);
        function.attributes.add(Function.Attribute.ALWAYSINLINE);
        return function;
    }

    private static IrType form(ClassDesc type) {
        TypeKind primitive = Primitives.kindOf(type);
        return primitive == null ? IrType.Scalar.PTR : Storage.scalarType(primitive);
    }

    public boolean hasSideEffects() {
        return anySays("sideEffects");
    }

    public boolean isConvergent() {
        return bodyIsConvergent || anySays("convergent");
    }

    private boolean anySays(String flag) {
        return declarations.stream().anyMatch(declaration -> declaration.flag(flag));
    }

    /** Returns the flag that says whether the target has its own code. */
    public Operand isReplaced(Builder ir) {
        return ir.callForResult(test, List.of());
    }

    /** Calls the target's code with scalars and arrays, and returns its result if it has one. */
    public @Nullable Scalar call(Builder ir, List<Value> arguments) {
        List<Operand> operands = new ArrayList<>();
        for (Value argument : arguments) {
            var wanted = (IrType.Scalar) placeholder.parameters().get(operands.size());
            Operand given = argument instanceof ArrayValue array ? array.address() : ((Scalar) argument).operand();
            operands.add(given.type() == wanted ? given : ir.cast(Cast.TRUNC, given, wanted));
        }
        Operand result = ir.call(placeholder, operands);
        TypeKind kind = TypeKind.from(method.type().returnType());
        return result == null ? null : new Scalar(Type.computed(kind), Storage.widen(ir, kind, result));
    }

    public List<Variant> variants() {
        List<Variant> variants = new ArrayList<>();
        for (Declaration declared : declarations) {
            boolean hasIr = !declared.text("ir").isBlank();
            variants.add(new Variant(
                    placeholder.name(),
                    declared.text("target"),
                    declared.text("minChip"),
                    declared.texts("chips"),
                    hasIr ? method.name : placeholder.name(),
                    hasIr ? declared.text("ir") : assembly(declared).asModule(placeholder),
                    method.toString(),
                    method.owner.sourceFile,
                    method.code().line(0)));
        }
        return variants;
    }

    private InlineAssembly assembly(Declaration declared) {
        // LLVM takes assembly that is not marked for arithmetic, and would move it past the stores that it must see.
        boolean touchesMemory = declared.flag("sideEffects")
                || method.ref().isVoid()
                || placeholder.parameters().contains(IrType.Scalar.PTR);
        return new InlineAssembly(
                declared.text("assembly"),
                declared.text("constraints"),
                touchesMemory,
                bodyIsConvergent || declared.flag("convergent"));
    }
}
