package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Enum;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;

import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.intrinsic.Intrinsic;
import dev.kiln.frontend.java.intrinsic.Intrinsics;
import dev.kiln.frontend.java.ir.LinearSum;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.linkage.JdkMethods;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what one call runs. The classes that a receiver may have are known, so a virtual call becomes a path for each
 * method that they select, and most often there is one.
 */
final class Dispatch {
    private final BlockTranslator code;
    private final Program program;

    /** The type that the call gives, and then those of the lambdas that it is made for. */
    private final List<ClassDesc> results;

    Dispatch(BlockTranslator code, List<ClassDesc> results) {
        this.code = code;
        this.results = results;
        program = code.program;
    }

    void callStatic(MethodRef called, List<Value> arguments) {
        if (callIntrinsic(called, called, arguments)) {
            return;
        }
        ClassDesc owner = called.owner();
        if (owner.equals(TileCalls.INTRINSICS)) {
            new TileCalls(code, arguments, results).intrinsic(called.name());
            return;
        }
        boolean jdk = Library.isJdk(owner);
        MethodInfo substitute = jdk && !called.isArithmetic() ? JdkMethods.substitute(program.classes, called) : null;
        boolean listsConstants = !jdk && called.equals(MethodRef.of(owner, "values", owner.arrayType()));
        Value constants = listsConstants ? program.constants.valuesOf(owner) : null;
        if (substitute != null) {
            boolean ranged = substitute.type().parameterCount() > arguments.size();
            code.calls.compile(substitute, ranged ? withLength(arguments) : arguments, results);
        } else if (constants != null && code.method.unit.plan.listed().contains(owner.arrayType())) {
            call(called, JdkMethods.substitute(program.classes, "clone", 1), List.of(constants));
        } else if (constants != null) {
            code.calls.deliver(constants, results);
        } else if (!jdk
                && called.equals(MethodRef.of(owner, "valueOf", owner, CD_String))
                && program.types.of(owner).is(Type.Kind.ENUM)) {
            code.calls.refuse(Refusals.STRING, results);
        } else if (!refuseIfJdk(called)) {
            call(called, program.classes.method(called), arguments);
        }
    }

    private List<Value> withLength(List<Value> arguments) {
        var from = (Scalar) arguments.get(1);
        var to = (Scalar) arguments.get(2);
        Integer known = LinearSum.difference(code.ir, to.operand(), from.operand());
        Scalar length = known != null ? Scalar.of(known) : code.arithmetic.binary(Operator.SUBTRACT, to, from);
        return List.of(arguments.getFirst(), from, to, length);
    }

    void callOnReceiver(MethodRef called, boolean exact, List<Value> arguments) {
        Value receiver = code.types.nonNull(arguments.getFirst());
        if (receiver.isRefused()) {
            code.calls.skip(results);
            return;
        }
        MethodInfo declared = Library.isJdk(called.owner()) ? null : program.classes.method(called);
        List<Value> checked = with(receiver, arguments);
        if (receiver.is(Type.Kind.MESSAGE)) {
            callOn(called, checked);
        } else if (called.isConstructor()) {
            construct(called, checked);
        } else if (exact || (declared != null && declared.is(ClassFile.ACC_PRIVATE))) {
            call(called, program.hierarchy.select(called), checked);
        } else if (receiver instanceof Choice choice) {
            callOnChoice(called, choice, checked);
        } else {
            callOn(called, checked);
        }
    }

    private void construct(MethodRef constructor, List<Value> arguments) {
        if (constructor.owner().equals(Library.RECORD) || constructor.owner().equals(CD_Object)) {
            code.calls.deliver(arguments.getFirst(), results);
        } else {
            call(constructor, program.classes.method(constructor), arguments);
        }
    }

    /** Objects that select one method make one call, since lanes that meet in it came by one path in the source. */
    private void callOnChoice(MethodRef called, Choice receiver, List<Value> arguments) {
        Map<Object, List<Integer>> groups = new LinkedHashMap<>();
        for (int i = 0; i < receiver.options().size(); i++) {
            Value option = receiver.options().get(i);
            boolean object = option.is(Type.Kind.RECORD) || option.is(Type.Kind.REFERENCE);
            MethodInfo target = object ? program.hierarchy.select(called.in(option.type().symbol)) : null;
            Object key = target != null && target.hasCode() ? target : i;
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(i);
        }
        List<Object> keys = List.copyOf(groups.keySet());
        List<List<Integer>> members = List.copyOf(groups.values());
        List<Operand> flags = new ArrayList<>();
        for (List<Integer> group : members) {
            flags.add(code.arithmetic.any(
                    group.stream().map(receiver.flags()::get).toList()));
        }
        code.fork(flags, group -> {
            List<Value> narrowed = with(receiver.among(members.get(group), false), arguments);
            if (keys.get(group) instanceof MethodInfo target) {
                call(called, target, narrowed);
            } else {
                callOn(called, narrowed);
            }
        });
    }

    private void callOn(MethodRef called, List<Value> arguments) {
        Value receiver = arguments.getFirst();
        ClassDesc actual = receiver.type().symbol;
        if (receiver.is(Type.Kind.MESSAGE)) {
            code.calls.deliver(new Throws(code).build(called, arguments), results);
            return;
        }
        if (callIntrinsic(called.in(receiver.is(Type.Kind.ENUM) ? CD_Enum : actual), called, arguments)) {
            return;
        }
        if (called.name().equals("getClass") && called.type().parameterCount() == 0 && !receiver.is(Type.Kind.LAMBDA)) {
            deliverClassOf(receiver);
        } else if (actual.isArray() && called.name().equals("clone")) {
            call(called, JdkMethods.substitute(program.classes, "clone", 1), arguments);
        } else if (receiver.is(Type.Kind.ENUM)
                && called.name().equals("name")
                && called.type().parameterCount() == 0) {
            List<String> names = program.classes.enumConstants(actual);
            code.forEachValue(
                    (Scalar) receiver, names.size(), i -> code.calls.deliver(Value.text(names.get(i)), results));
        } else if (receiver.is(Type.Kind.ENUM)) {
            callOnConstant(called, arguments);
        } else if (receiver.is(Type.Kind.EXCEPTION)) {
            code.calls.refuse(Refusals.EXCEPTION, results);
        } else if (receiver.is(Type.Kind.TEXT)) {
            MethodInfo substitute = JdkMethods.substituteOfString(program.classes, called);
            if (substitute == null) {
                code.calls.refuse(Refusals.STRING, results);
            } else {
                code.calls.compile(substitute, arguments, results);
            }
        } else {
            MethodInfo target = program.hierarchy.select(called.in(actual));
            if (receiver.is(Type.Kind.LAMBDA) && isBodyOf(((Aggregate) receiver).code(), called, target)) {
                callLambda((Aggregate) receiver, called, arguments.subList(1, arguments.size()));
            } else {
                call(called, target, arguments);
            }
        }
    }

    /** An enum's constant that has a body has a class of its own. */
    private void deliverClassOf(Value object) {
        ClassDesc type = object.type().symbol;
        List<ClassDesc> classes = object.is(Type.Kind.ENUM) ? program.hierarchy.constantClasses(type) : List.of();
        if (Collections.frequency(classes, type) == classes.size()) {
            Type exact = program.types.asNumbers(code.state.contents(object).type());
            boolean generic = exact.is(Type.Kind.RECORD) && !exact.equals(program.types.of(type));
            code.calls.deliver(generic ? Token.ofClass(exact) : Token.ofClass(type), results);
        } else {
            code.forEachValue(
                    (Scalar) object, classes.size(), i -> code.calls.deliver(Token.ofClass(classes.get(i)), results));
        }
    }

    private static boolean isBodyOf(Lambda lambda, MethodRef called, @Nullable MethodInfo declared) {
        return lambda.name().equals(called.name()) && (declared == null || !declared.hasCode());
    }

    private void callOnConstant(MethodRef called, List<Value> arguments) {
        var constant = (Scalar) arguments.getFirst();
        ClassDesc enumeration = constant.type().symbol;
        Map<MethodInfo, Operand> targets = new LinkedHashMap<>();
        List<ClassDesc> classes = program.hierarchy.constantClasses(enumeration);
        boolean bodies = Collections.frequency(classes, enumeration) < classes.size();
        for (int ordinal = 0; bodies && ordinal < classes.size(); ordinal++) {
            // A constant's body may call a method that only it has.
            MethodInfo target = program.hierarchy.isSubtype(classes.get(ordinal), called.owner())
                    ? program.hierarchy.select(called.in(classes.get(ordinal)))
                    : null;
            if (target != null) {
                Operand is = code.arithmetic.compare(Relation.EQ, constant.unboxed(), ordinal);
                targets.merge(target, is, (a, b) -> code.arithmetic.any(List.of(a, b)));
            }
        }
        if (targets.isEmpty()) {
            call(called, program.hierarchy.select(called.in(enumeration)), arguments);
        } else {
            List<MethodInfo> methods = List.copyOf(targets.keySet());
            code.fork(List.copyOf(targets.values()), i -> call(called, methods.get(i), arguments));
        }
    }

    /** Does what the class that the JVM makes for a lambda would: it casts, boxes and unboxes, and calls. */
    private void callLambda(Aggregate lambda, MethodRef called, List<Value> given) {
        Lambda body = lambda.code();
        MethodRef implementation = body.implementation();
        List<ClassDesc> parameters = body.parameters();
        List<Value> arguments = new ArrayList<>(lambda.fields());
        for (int i = 0; i < given.size(); i++) {
            arguments.add(
                    code.types.adapt(given.get(i), called.type().parameterType(i), parameters.get(arguments.size())));
        }
        boolean creates = body.kind() == MethodHandleInfo.REF_newInvokeSpecial;
        List<ClassDesc> through = new ArrayList<>(results);
        through.addFirst(
                creates ? implementation.owner() : implementation.type().returnType());
        var inner = new Dispatch(code, through);
        if (creates) {
            // The arguments wait on the stack, where creating an object keeps them up to date.
            arguments.forEach(code::push);
            Value created = code.objects.create(implementation.owner());
            for (int i = arguments.size() - 1; i >= 0; i--) {
                arguments.set(i, code.pop());
            }
            arguments.addFirst(created);
        }
        boolean outer = code.inReference;
        code.inReference = true;
        if (body.kind() == MethodHandleInfo.REF_invokeStatic) {
            inner.callStatic(implementation, arguments);
        } else {
            inner.callOnReceiver(implementation, body.kind() == MethodHandleInfo.REF_invokeSpecial, arguments);
        }
        code.inReference = outer;
    }

    private void call(MethodRef called, @Nullable MethodInfo method, List<Value> arguments) {
        if (method == null) {
            String member = Names.display(called.owner()) + "." + called.name();
            code.calls.refuse(code.objects.unlessMissing(called.owner(), Refusals.missingMember(member)), results);
        } else if (!method.isInLibrary()
                || (!callIntrinsic(method.ref(), called, arguments) && !refuseIfJdk(method.ref()))) {
            if (method.hasCode()) {
                code.calls.compile(method, arguments, results);
            } else if (method.owner.isTileCode && method.is(ClassFile.ACC_NATIVE)) {
                new TileCalls(code, arguments, results).instruction(method);
            } else {
                boolean jdk = Library.isJdk(method.owner.type);
                code.calls.refuse(
                        jdk ? Refusals.unavailable(method.ref().toString()) : Refusals.withoutCode(method), results);
            }
        }
    }

    private boolean callIntrinsic(MethodRef row, MethodRef called, List<Value> arguments) {
        Intrinsic intrinsic = Intrinsics.find(row);
        if (intrinsic != null) {
            IntrinsicCall.write(code, intrinsic, called, arguments, results);
        }
        return intrinsic != null;
    }

    private boolean refuseIfJdk(MethodRef called) {
        boolean text = Refusals.makesText(called) || Refusals.isText(called.owner());
        boolean open = JdkMethods.isCallable(called) || Library.isJdk(code.here.method.owner.type);
        if (!Library.isJdk(called.owner()) || (open && !text)) {
            return false;
        }
        code.calls.refuse(text ? Refusals.STRING : Refusals.unavailable(called.toString()), results);
        return true;
    }

    private static List<Value> with(Value receiver, List<Value> arguments) {
        List<Value> changed = new ArrayList<>(arguments);
        changed.set(0, receiver);
        return changed;
    }
}
