package dev.kiln.examples.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowFilterTest {
    private static final Value QUANTITY = Value.longColumn("quantity");
    private static final Value PRICE = Value.doubleColumn("price");
    private static final Long[] LONGS = {null, 0L, 1L, -3L, 7L, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final Double[] DOUBLES = {null, 0.0, -0.0, 7.0, -2.5, Double.NaN, Double.POSITIVE_INFINITY};

    private final Device device = Kiln.defaultDevice();
    private final RootAllocator allocator = new RootAllocator();
    private final BigIntVector quantities = new BigIntVector("quantity", allocator);
    private final Float8Vector prices = new Float8Vector("price", allocator);
    private final VectorSchemaRoot batch = VectorSchemaRoot.of(quantities, prices);
    private final Random random = new Random(1);

    @AfterEach
    void close() {
        batch.close();
        allocator.close();
        device.close();
    }

    @Test
    void nullsAreUnknown() {
        add(2L, 60.0);
        add(2L, 10.0);
        add(null, 500.0);
        add(9L, null);
        Condition large = QUANTITY.times(PRICE).greaterThan(Value.of(100));
        assertThat(select(large)).containsExactly(0);
        assertThat(select(large.not())).containsExactly(1);
        assertThat(select(large.or(QUANTITY.equalTo(Value.of(9))))).containsExactly(0, 3);
        assertThat(select(QUANTITY.isNull())).containsExactly(2);
    }

    @Test
    void randomConditionsAgreeWithAnInterpreter() {
        for (int row = 0; row < 1003; row++) {
            add(LONGS[random.nextInt(LONGS.length)], DOUBLES[random.nextInt(DOUBLES.length)]);
        }
        for (int run = 0; run < 40; run++) {
            Condition condition = condition(3);
            assertThat(select(condition))
                    .as("%s", condition)
                    .isEqualTo(IntStream.range(0, batch.getRowCount())
                            .filter(row -> test(condition, row) > 0)
                            .toArray());
        }
    }

    @Test
    void anEmptyBatchGivesNoRows() {
        assertThat(select(PRICE.isNull())).isEmpty();
    }

    @Test
    void aMissingColumnOrOneOfAnotherTypeIsRefused() {
        add(1L, 1.0);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select(Value.longColumn("tax").isNull()))
                .withMessageContaining("tax");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select(Value.longColumn("price").isNull()))
                .withMessageContaining("i64");
    }

    private int[] select(Condition condition) {
        return ArrowFilter.compile(condition, List.of(device.target())).select(device, batch);
    }

    private void add(Long quantity, Double price) {
        int row = batch.getRowCount();
        if (quantity != null) {
            quantities.setSafe(row, quantity);
        }
        if (price != null) {
            prices.setSafe(row, price);
        }
        batch.setRowCount(row + 1);
    }

    private Condition condition(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 8)) {
            case 0 -> value(2).lessThan(value(2));
            case 1 -> value(1).equalTo(value(1));
            case 2 -> value(1).isNull();
            case 3 -> condition(depth - 1).not();
            case 4, 5 -> condition(depth - 1).and(condition(depth - 1));
            default -> condition(depth - 1).or(condition(depth - 1));
        };
    }

    private Value value(int depth) {
        return switch (random.nextInt(depth == 0 ? 6 : 9)) {
            case 0, 1 -> QUANTITY;
            case 2, 3 -> PRICE;
            case 4 -> Value.of(LONGS[random.nextInt(1, LONGS.length)].longValue());
            case 5 -> Value.of(DOUBLES[random.nextInt(1, DOUBLES.length)].doubleValue());
            case 6 -> value(depth - 1).plus(value(depth - 1));
            case 7 -> value(depth - 1).minus(value(depth - 1));
            default -> value(depth - 1).times(value(depth - 1));
        };
    }

    /** Returns 1 for true, -1 for false and 0 for unknown. */
    private int test(Condition condition, int row) {
        return switch (condition) {
            case Condition.Less(Value left, Value right) -> less(evaluate(left, row), evaluate(right, row));
            case Condition.IsNull(Value value) -> evaluate(value, row) == null ? 1 : -1;
            case Condition.And(Condition left, Condition right) -> Math.min(test(left, row), test(right, row));
            case Condition.Not(Condition operand) -> -test(operand, row);
        };
    }

    private static int less(Number a, Number b) {
        if (a == null || b == null) {
            return 0;
        }
        // Adding zero makes the two zeros equal.
        int order = a instanceof Long x && b instanceof Long y
                ? Long.compare(x, y)
                : Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
        return order < 0 ? 1 : -1;
    }

    private Number evaluate(Value value, int row) {
        return switch (value) {
            case Value.Column column -> (Number) batch.getVector(column.name()).getObject(row);
            case Value.Whole(long constant) -> constant;
            case Value.Real(double constant) -> constant;
            case Value.Arithmetic(Value.Operator operator, Value left, Value right) ->
                calculate(operator, evaluate(left, row), evaluate(right, row));
        };
    }

    private static Number calculate(Value.Operator operator, Number a, Number b) {
        if (a == null || b == null) {
            return null;
        }
        if (a instanceof Long x && b instanceof Long y) {
            return switch (operator) {
                case ADD -> x + y;
                case SUB -> x - y;
                case MUL -> x * y;
            };
        }
        return switch (operator) {
            case ADD -> a.doubleValue() + b.doubleValue();
            case SUB -> a.doubleValue() - b.doubleValue();
            case MUL -> a.doubleValue() * b.doubleValue();
        };
    }
}
