package dev.kiln.e2e.javakernels.random;

import dev.kiln.e2e.javakernels.random.Library.Box;
import dev.kiln.e2e.javakernels.random.Library.Cell;
import dev.kiln.e2e.javakernels.random.Library.Link;
import dev.kiln.e2e.javakernels.random.Library.Pair;
import dev.kiln.e2e.javakernels.random.Library.Rule;
import dev.kiln.e2e.javakernels.random.Library.Shape;
import dev.kiln.e2e.javakernels.random.Library.Slice;
import dev.kiln.e2e.javakernels.random.Library.Stepper;
import dev.kiln.e2e.javakernels.random.Library.Vec;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/** For each type of the grammar, a number that depends on its state, so that a wrong value reaches the result. */
@SuppressWarnings({"FunctionalInterfaceClash", "overloads"})
public final class Hashes {
    private Hashes() {}

    public static long hash(long value) {
        return value;
    }

    public static long hash(float value) {
        return Float.floatToIntBits(value);
    }

    public static long hash(boolean value) {
        return value ? 1 : 0;
    }

    public static long hash(Vec vec) {
        return 31L * vec.x() + hash(vec.y());
    }

    public static long hash(Rule rule) {
        return rule.weight;
    }

    public static long hash(int[] values) {
        long hash = 1;
        for (int value : values) {
            hash = 31 * hash + value;
        }
        return hash;
    }

    public static long hash(float[] values) {
        return hash(values[0]) + 3 * hash(values[1]) + 5 * hash(values[2]) + 7 * hash(values[3]);
    }

    public static long hash(byte[] values) {
        return values[0] + 3L * values[1] + 5L * values[2] + 7L * values[3];
    }

    public static long hash(int[][] rows) {
        return 33 * hash(rows[0]) + hash(rows[1]);
    }

    public static long hash(int[][][] planes) {
        return 35 * hash(planes[0]) + hash(planes[1]);
    }

    public static long hash(Slice slice) {
        return hash(slice.data()) + slice.from();
    }

    public static long hash(Cell cell) {
        return cell == null ? -7 : 31 * (31 * cell.total + cell.count) + cell.small;
    }

    public static long hash(Link link) {
        return hash(link.left) + 3 * hash(link.right) + 5 * hash(link.spare) + hash(link.counts);
    }

    public static long hash(Box<Link> box) {
        return hash(box.value);
    }

    public static long hash(Stepper stepper) {
        return stepper.advance();
    }

    public static long hash(Pair<?, ?> pair) {
        return 31 * hash(pair.first())
                + (pair.second() instanceof Pair(var first, var second)
                        ? hash(first) - hash(second)
                        : hash(pair.second()));
    }

    public static long hash(Shape shape) {
        return shape.size();
    }

    public static long hash(Object thing) {
        return switch (thing) {
            case null -> 0;
            case Cell cell -> hash(cell);
            case Vec vec -> hash(vec);
            case int[] values -> hash(values);
            case Shape shape -> hash(shape);
            case Number number -> number.longValue();
            default -> 1;
        };
    }

    public static long hash(Optional<Cell> found) {
        return hash(found.orElse(null));
    }

    public static long hash(Vec[] vecs) {
        long hash = 0;
        for (Vec vec : vecs) {
            hash = 33 * hash + hash(vec);
        }
        return hash;
    }

    public static long hash(Shape[] shapes) {
        long hash = 0;
        for (Shape shape : shapes) {
            hash = 33 * hash + shape.size();
        }
        return hash;
    }

    public static long hash(Cell[] cells) {
        return hash(cells[0]) + 3 * hash(cells[1]) + 5 * hash(cells[2]) + 7 * hash(cells[3]);
    }

    public static long hash(IntUnaryOperator function) {
        return function.applyAsInt(-11);
    }

    public static long hash(IntUnaryOperator[] functions) {
        return 33 * hash(functions[0]) + hash(functions[1]);
    }

    public static long hash(IntBinaryOperator function) {
        return function.applyAsInt(6, 13);
    }

    public static long hash(Predicate<Vec> test) {
        return hash(test.test(Vec.UNIT));
    }

    public static long hash(IntFunction<Cell> maker) {
        return hash(maker.apply(5));
    }

    public static long hash(Function<Integer, IntUnaryOperator> curried) {
        return hash(curried.apply(9));
    }

    public static long hash(Consumer<Cell> action) {
        var cell = new Cell(4);
        action.accept(cell);
        return hash(cell);
    }

    public static long hash(Iterator<Integer> cursor) {
        return cursor.hasNext() ? cursor.next() : -3;
    }
}
