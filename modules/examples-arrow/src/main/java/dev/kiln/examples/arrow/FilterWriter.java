package dev.kiln.examples.arrow;

import static dev.kiln.target.ElementType.F64;

import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes a condition as portable LLVM IR, with one thread for each row. The kernel takes the number of rows, a byte for
 * each row's verdict, and then each column's values and validity bitmap.
 */
final class FilterWriter {
    private static final String KERNEL = """
            declare i32 @kiln.thread_id.x()
            declare i32 @kiln.block_id.x()
            declare i32 @kiln.block_dim.x()

            define void @filter(i32 %rows, ptr %verdicts{parameters}) "kiln.kernel" {
              %thread = call i32 @kiln.thread_id.x()
              %block = call i32 @kiln.block_id.x()
              %width = call i32 @kiln.block_dim.x()
              %first = mul i32 %block, %width
              %row = add i32 %first, %thread
              %inside = icmp ult i32 %row, %rows
              br i1 %inside, label %test, label %done
            test:
              %byte = lshr i32 %row, 3
              %low = trunc i32 %row to i8
              %bit = and i8 %low, 7
            {body}  br label %done
            done:
              ret void
            }
            """;

    /** A register or constant, and an {@code i1} that says that it is not null. */
    private record Operand(String value, String valid) {}

    /** Two {@code i1}s. Neither is set if the condition is unknown. */
    private record Truth(String yes, String no) {}

    private final Map<Value.Column, Operand> columns = new LinkedHashMap<>();
    private final StringBuilder parameters = new StringBuilder();
    private final StringBuilder signature = new StringBuilder("i32, ptr<i8>");
    private final StringBuilder body = new StringBuilder();
    private int registers;

    FilterWriter(Condition condition) {
        String verdict = emit("zext i1 " + test(condition).yes() + " to i8");
        String to = emit("getelementptr i8, ptr %verdicts, i32 %row");
        body.append("  store i8 " + verdict + ", ptr " + to + "\n");
    }

    /** Returns the source. With a signature, Kiln refuses a buffer of the wrong type. */
    KernelModule module() {
        String text = KERNEL.replace("{parameters}", parameters).replace("{body}", body);
        return KernelModule.of("ll", "filter.ll", text).withSignature(signature.toString());
    }

    /** Returns the columns in the order of the kernel's parameters. */
    List<Value.Column> columns() {
        return List.copyOf(columns.keySet());
    }

    private Truth test(Condition condition) {
        return switch (condition) {
            case Condition.Less(Value left, Value right) -> less(left, right);
            case Condition.IsNull(Value value) -> {
                String valid = evaluate(value, value.type()).valid();
                yield new Truth(not(valid), valid);
            }
            case Condition.And(Condition left, Condition right) -> {
                Truth a = test(left);
                Truth b = test(right);
                yield new Truth(and(a.yes(), b.yes()), emit("or i1 " + a.no() + ", " + b.no()));
            }
            case Condition.Not(Condition operand) -> {
                Truth inner = test(operand);
                yield new Truth(inner.no(), inner.yes());
            }
        };
    }

    private Truth less(Value left, Value right) {
        ElementType type = Value.commonType(left, right);
        Operand a = evaluate(left, type);
        Operand b = evaluate(right, type);
        String both = a.value() + ", " + b.value();
        String less = type.equals(F64)
                ? and(emit("fcmp ult double " + both), emit("fcmp ord double " + a.value() + ", 0.0"))
                : emit("icmp slt i64 " + both);
        String valid = and(a.valid(), b.valid());
        return new Truth(and(valid, less), and(valid, not(less)));
    }

    private Operand evaluate(Value value, ElementType wanted) {
        Operand result = switch (value) {
            case Value.Column column -> columns.computeIfAbsent(column, this::load);
            case Value.Whole(long constant) -> new Operand(Long.toString(constant), "true");
            case Value.Real(double constant) ->
                new Operand(emit("bitcast i64 " + Double.doubleToLongBits(constant) + " to double"), "true");
            case Value.Arithmetic arithmetic -> calculate(arithmetic);
        };
        return value.type().equals(wanted)
                ? result
                : new Operand(emit("sitofp i64 " + result.value() + " to double"), result.valid());
    }

    private Operand calculate(Value.Arithmetic arithmetic) {
        ElementType type = arithmetic.type();
        Operand a = evaluate(arithmetic.left(), type);
        Operand b = evaluate(arithmetic.right(), type);
        String name =
                (type.equals(F64) ? "f" : "") + arithmetic.operator().name().toLowerCase(Locale.ROOT);
        return new Operand(
                emit(name + " " + irType(type) + " " + a.value() + ", " + b.value()), and(a.valid(), b.valid()));
    }

    /** A column's name comes from the user, so it never enters the IR. */
    private Operand load(Value.Column column) {
        String values = "%values" + columns.size();
        String validity = "%validity" + columns.size();
        parameters.append(", ptr " + values + ", ptr " + validity);
        signature.append(", ptr<" + column.type() + ">, ptr<i8>");
        String type = irType(column.type());
        String value =
                emit("load " + type + ", ptr " + emit("getelementptr " + type + ", ptr " + values + ", i32 %row"));
        String bits = emit("load i8, ptr " + emit("getelementptr i8, ptr " + validity + ", i32 %byte"));
        return new Operand(value, emit("trunc i8 " + emit("lshr i8 " + bits + ", %bit") + " to i1"));
    }

    private static String irType(ElementType type) {
        return type.equals(F64) ? "double" : "i64";
    }

    private String and(String a, String b) {
        return emit("and i1 " + a + ", " + b);
    }

    private String not(String a) {
        return emit("xor i1 " + a + ", true");
    }

    private String emit(String instruction) {
        String register = "%r" + registers++;
        body.append("  " + register + " = " + instruction + "\n");
        return register;
    }
}
