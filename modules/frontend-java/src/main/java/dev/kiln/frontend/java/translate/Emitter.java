package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Primitive;
import java.util.ArrayList;
import java.util.List;

/** Writes the IR of one block of bytecode. Names depend only on the block, so it can be written again. */
final class Emitter {
    final StringBuilder text = new StringBuilder();
    private final Program program;
    private final String prefix;
    private String label;
    private int names;

    Emitter(Program program, String label) {
        this.program = program;
        this.label = label;
        prefix = label + ".";
    }

    /** Returns the label of the IR block that is being written. */
    String label() {
        return label;
    }

    String freshName() {
        return prefix + names++;
    }

    void begin(String next) {
        label = next;
        text.append(next).append(":\n");
    }

    void line(String instruction) {
        text.append("  ").append(instruction).append('\n');
    }

    String assign(String instruction) {
        String name = "%" + freshName();
        text.append("  ").append(name).append(" = ").append(instruction).append('\n');
        return name;
    }

    Value assign(Type type, String instruction) {
        return Value.of(type, assign(instruction));
    }

    /** Converts an operand, given after its type. */
    String cast(String operation, String typedOperand, String to) {
        return assign(operation + " " + typedOperand + " to " + to);
    }

    Value fromFlag(String flag) {
        return Value.of(Type.INT, cast("zext", "i1 " + flag, "i32"));
    }

    Value select(String flag, Value ifSet, Value otherwise) {
        return assign(ifSet.type, "select i1 " + flag + ", " + ifSet.typed() + ", " + otherwise.typed());
    }

    /** Turns a stored or passed primitive into the type that arithmetic works in. */
    Value widen(Primitive type, String irType, String operand) {
        if (type.size >= 4) {
            return Value.of(Type.computed(type), operand);
        }
        boolean signed = type == Primitive.BYTE || type == Primitive.SHORT;
        return Value.of(Type.INT, cast(signed ? "sext" : "zext", irType + " " + operand, "i32"));
    }

    /** Returns a primitive as an array stores it, after its type. */
    String narrow(Primitive type, Value value) {
        if (type.size >= 4) {
            return value.typed();
        }
        String whole = type == Primitive.BOOLEAN ? "i32 " + assign("and " + value.typed() + ", 1") : value.typed();
        return type.stored + " " + cast("trunc", whole, type.stored);
    }

    /** Returns an {@code int} or a {@code long} as an i64 operand. */
    String toLong(Value value) {
        return value.type.isWide() || value.integer() != null ? value.operand() : cast("sext", value.typed(), "i64");
    }

    /** Calls and declares a function of LLVM or of portable IR. Each argument follows its type. */
    String intrinsic(String result, String name, String... arguments) {
        List<String> types = new ArrayList<>();
        for (String argument : arguments) {
            types.add(argument.substring(0, argument.indexOf(' ')));
        }
        boolean convergent =
                name.startsWith("kiln.b") ? !name.startsWith("kiln.block") : name.startsWith("kiln.shuffle");
        program.declare("declare " + result + " @" + name + "(" + String.join(", ", types) + ")"
                + (convergent ? " convergent" : ""));
        return invoke(result, "@" + name, List.of(arguments));
    }

    String call(Function function, List<String> arguments) {
        return invoke(function.returnType(), function.name, arguments);
    }

    private String invoke(String result, String name, List<String> arguments) {
        String call = "call " + result + " " + name + "(" + String.join(", ", arguments) + ")";
        if (result.equals("void")) {
            line(call);
            return "";
        }
        return assign(call);
    }

    /** Returns the fields of what a function returned. */
    List<String> unpack(Function function, String returned) {
        String struct = "extractvalue " + function.returnType() + " " + returned + ", ";
        List<String> fields = new ArrayList<>();
        for (int i = 0, count = function.returnedTypes().size(); i < count; i++) {
            fields.add(assign(struct + i));
        }
        return fields;
    }
}
