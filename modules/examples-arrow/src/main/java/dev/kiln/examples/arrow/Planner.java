package dev.kiln.examples.arrow;

import static dev.kiln.target.ElementType.F64;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a condition into a tree of lambdas, much as an interpreter would. Kiln fuses the tree into one kernel, in which no
 * lambda or box is left. The constants and the columns' places are its arguments, so similar queries share their code.
 */
final class Planner {
    /** The rows of a batch, with its columns one after another. A double is held as its bits. */
    @SuppressWarnings("ArrayRecordComponent") // It exists only inside the kernel, and is never compared.
    record Rows(int count, long[] values, byte[] validity) {
        boolean isNull(int column, int row) {
            return (validity[column * Math.ceilDiv(count, 8) + row / 8] >> (row % 8) & 1) == 0;
        }

        long bits(int column, int row) {
            return values[column * count + row];
        }
    }

    /** Gives null where SQL does, which for a condition means that it is unknown. */
    interface Term<T> {
        @Nullable
        T at(Rows rows, int row);
    }

    final List<Value.Column> columns = new ArrayList<>();
    final Term<Boolean> root;

    Planner(Condition condition) {
        root = test(condition);
    }

    private Term<Boolean> test(Condition condition) {
        return switch (condition) {
            case Condition.Less(Value left, Value right) ->
                Value.commonType(left, right).equals(F64)
                        ? combine(real(left), real(right), (a, b) -> !(a >= b) && !Double.isNaN(a))
                        : combine(whole(left), whole(right), (a, b) -> a < b);
            case Condition.IsNull(Value value) -> {
                Term<?> operand = value.type().equals(F64) ? real(value) : whole(value);
                yield (rows, row) -> operand.at(rows, row) == null;
            }
            case Condition.And(Condition left, Condition right) -> and(test(left), test(right));
            case Condition.Not(Condition operand) -> map(test(operand), truth -> !truth);
        };
    }

    private Term<Long> whole(Value value) {
        return switch (value) {
            case Value.Column column -> load(column);
            case Value.Whole(long constant) -> (_, _) -> constant;
            case Value.Real _ -> throw new IllegalArgumentException(value + " is no long");
            case Value.Arithmetic(Value.Operator operator, Value left, Value right) ->
                combine(
                        whole(left),
                        whole(right),
                        switch (operator) {
                            case ADD -> (a, b) -> a + b;
                            case SUB -> (a, b) -> a - b;
                            case MUL -> (a, b) -> a * b;
                        });
        };
    }

    private Term<Double> real(Value value) {
        if (!value.type().equals(F64)) {
            return map(whole(value), Long::doubleValue);
        }
        return switch (value) {
            case Value.Column column -> map(load(column), Double::longBitsToDouble);
            case Value.Real(double constant) -> (_, _) -> constant;
            case Value.Whole _ -> throw new IllegalArgumentException(value + " is no double");
            case Value.Arithmetic(Value.Operator operator, Value left, Value right) ->
                combine(
                        real(left),
                        real(right),
                        switch (operator) {
                            case ADD -> (a, b) -> a + b;
                            case SUB -> (a, b) -> a - b;
                            case MUL -> (a, b) -> a * b;
                        });
        };
    }

    private Term<Long> load(Value.Column column) {
        if (!columns.contains(column)) {
            columns.add(column);
        }
        int index = columns.indexOf(column);
        return (rows, row) -> rows.isNull(index, row) ? null : rows.bits(index, row);
    }

    private static Term<Boolean> and(Term<Boolean> left, Term<Boolean> right) {
        return (rows, row) -> {
            Boolean a = left.at(rows, row);
            if (a != null && !a) {
                return false;
            }
            Boolean b = right.at(rows, row);
            return (b != null && b) ? a : b;
        };
    }

    private static <A, R> Term<R> map(Term<A> operand, Function<A, R> operation) {
        return (rows, row) -> {
            A a = operand.at(rows, row);
            return a == null ? null : operation.apply(a);
        };
    }

    private static <A, R> Term<R> combine(Term<A> left, Term<A> right, BiFunction<A, A, R> operation) {
        return (rows, row) -> {
            A a = left.at(rows, row);
            A b = right.at(rows, row);
            return a == null || b == null ? null : operation.apply(a, b);
        };
    }
}
