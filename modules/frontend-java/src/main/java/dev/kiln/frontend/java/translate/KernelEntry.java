package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitive;
import dev.kiln.target.CompileException;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** Writes the function that a launch enters: it unpacks the arguments and calls the method. */
final class KernelEntry {
    private final Program program;
    private final Emitter out;
    private final List<String> declared = new ArrayList<>();
    private final List<String> signature = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();

    private KernelEntry(Program program) {
        this.program = program;
        out = new Emitter(program, "entry");
    }

    static void write(Program program, MethodInfo method) {
        var place = new Place(method, method.hasCode() ? method.code().ops.getFirst().line : 0, null);
        if (Classes.isLibrary(method.owner.name)) {
            throw new CompileException(
                    method + " is a method of a library and not a kernel. Write a static method that calls it");
        }
        if (!method.isStatic() || !method.hasCode() || !method.descriptor.endsWith(")V")) {
            program.report(place, Refusals.NOT_A_KERNEL);
            return;
        }
        try {
            new KernelEntry(program).write(place);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw ClassInfo.damaged("the descriptor of " + method, e);
        }
    }

    private void write(Place place) {
        MethodInfo method = place.method();
        List<Type> types = new ArrayList<>();
        for (String descriptor : MethodInfo.parameters(method.descriptor)) {
            Type type = program.types.of(descriptor);
            if (type.parts.isEmpty()
                    || (type.kind == Type.Kind.ARRAY && !type.element().isPrimitive())) {
                program.report(place, refusal(types.size(), descriptor));
                type = Type.REFUSED;
            } else {
                unpack(type, "%p" + types.size());
            }
            types.add(type.computed());
        }
        var unit = new KernelUnit(program, program.waiting.getOrDefault(method, Waiting.NONE));
        Function body = unit.function(method, types, null);
        if (body == null || types.contains(Type.REFUSED)) {
            return;
        }
        if (unit.neededWaiting() != Waiting.NONE) {
            program.waiting.put(method, unit.neededWaiting());
        }
        for (int i = 0; i < types.size(); i++) {
            Type.Kind kind = types.get(i).kind;
            if ((kind == Type.Kind.ARRAY || kind == Type.Kind.VIEW) && !body.writes.contains(i)) {
                signature.set(i, "readonly " + signature.get(i));
                declared.set(i, declared.get(i).replace("ptr ", "ptr readonly "));
            }
        }
        String sites = body.canFail ? unit.sites() : "";
        if (body.canFail) {
            arguments.add("ptr %fault");
            declared.add("ptr %fault");
            signature.add("fault");
        }
        out.call(body, arguments);
        out.line("ret void");
        program.append("define void " + program.kernelSymbol(method) + "(" + String.join(", ", declared) + ") "
                + (body.convergent ? "convergent " : "") + "nounwind \"kiln.kernel\" \"kiln.name\"="
                + Program.quote(ClassInfo.display(method.owner.name) + "#" + method.stableName())
                + " \"kiln.signature\"=" + Program.quote(String.join(", ", signature))
                + (sites.isEmpty() ? "" : " \"kiln.property.fault-sites\"=" + Program.quote(sites))
                + " {\nentry:\n" + out.text + "}\n");
    }

    private String refusal(int index, String descriptor) {
        String className = descriptor.startsWith("L") ? descriptor.substring(1, descriptor.length() - 1) : "";
        return className.isEmpty() || Classes.isJdk(className) || program.classes.find(className) != null
                ? Refusals.parameter(index, ClassDesc.ofDescriptor(descriptor).displayName())
                : Refusals.missingClass(className);
    }

    private void unpack(Type type, String name) {
        switch (type.kind) {
            case ARRAY, VIEW -> {
                boolean array = type.kind == Type.Kind.ARRAY;
                String length = name + ".length";
                declared.add(
                        "ptr " + name + ", i64 range(i64 0, " + (array ? 1L << 31 : Long.MIN_VALUE) + ") " + length);
                signature.add(
                        (array ? "array<" : "view<") + type.element().scalar().suffix() + ">");
                arguments.add("ptr " + name);
                arguments.add(array ? "i32 " + out.assign("trunc i64 " + length + " to i32") : "i64 " + length);
            }
            case RECORD -> {
                List<Primitive> fields = new ArrayList<>();
                flatten(type, fields);
                List<String> irTypes = new ArrayList<>();
                List<String> notation = new ArrayList<>();
                for (Primitive field : fields) {
                    irTypes.add(field.passed());
                    notation.add(notation(field));
                }
                String struct = Type.struct(irTypes) + " " + name;
                declared.add(struct);
                signature.add("struct<" + String.join(", ", notation) + ">");
                for (int i = 0; i < fields.size(); i++) {
                    pass(fields.get(i), out.assign("extractvalue " + struct + ", " + i));
                }
            }
            default -> {
                declared.add(type.scalar().passed() + " " + name);
                signature.add(notation(type.scalar()));
                pass(type.scalar(), name);
            }
        }
    }

    private void pass(Primitive type, String operand) {
        arguments.add(out.widen(type, type.passed(), operand).typed());
    }

    private static String notation(Primitive type) {
        return type == Primitive.BOOLEAN ? "i1" : type.suffix();
    }

    private static void flatten(Type type, List<Primitive> fields) {
        if (type.kind != Type.Kind.RECORD) {
            fields.add(type.scalar());
            return;
        }
        for (Type member : type.members) {
            flatten(member, fields);
        }
    }
}
