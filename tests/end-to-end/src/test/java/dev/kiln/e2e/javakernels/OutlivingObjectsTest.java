package dev.kiln.e2e.javakernels;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** Objects that a loop makes and that outlive their round, though only a few are in use at a time. */
@SuppressWarnings({"ReferenceEquality", "ArrayEquals", "EnumOrdinal"})
class OutlivingObjectsTest extends OnDevice {
    static final class Cell {
        long value;

        Cell(long value) {
            this.value = value;
        }
    }

    static int digit(long seed, int place) {
        return (int) (((seed + 1) * 0x9E3779B97F4A7C15L) >>> (3 * place)) & 7;
    }

    @Test
    void theLeastAndTheGreatestMayBeOneObject() {
        assertSameAsJvm((a, b, out, at) -> {
            Cell least = null;
            Cell greatest = null;
            for (int i = 0; i <= b % 9; i++) {
                var cell = new Cell(digit(a, i));
                least = least == null || cell.value < least.value ? cell : least;
                greatest = greatest == null || cell.value > greatest.value ? cell : greatest;
            }
            least.value += 100;
            out[at] = greatest.value;
            out[at + 1] = least == greatest ? 1 : 0;
        });
    }

    @Test
    void anObjectIsStoredAtTwoIndicesOfARing() {
        assertSameAsJvm((a, b, out, at) -> {
            Cell[] ring = {new Cell(0), new Cell(1), new Cell(2), new Cell(3)};
            for (int i = 0; i < b % 13; i++) {
                var cell = new Cell(i);
                ring[i & 3] = cell;
                ring[digit(a, i) & 3] = cell;
                ring[digit(a, i + 1) & 3].value += 10;
            }
            for (int i = 0; i < ring.length; i++) {
                out[at + i] = ring[i].value;
            }
        });
    }

    @Test
    void aLoopOfConstantLengthComposesFunctions() {
        assertSameAsJvm((a, b, out, at) -> {
            LongUnaryOperator all = x -> x;
            for (int i = 0; i < 3; i++) {
                long term = digit(a, i);
                all = all.andThen(x -> 2 * x + term);
            }
            for (LongUnaryOperator step : List.<LongUnaryOperator>of(all, Math::negateExact, x -> x ^ b)) {
                out[at] = step.applyAsLong(out[at]);
            }
        });
    }

    sealed interface Token {}

    record Whole(long value) implements Token {}

    static final class Pair implements Token {
        final byte first;
        final float second;

        Pair(byte first, float second) {
            this.first = first;
            this.second = second;
        }
    }

    enum Sign implements Token {
        PLUS,
        MINUS
    }

    @Test
    void aLongStackHoldsASealedTypesObjects() {
        assertSameAsJvm((a, b, out, at) -> {
            Token[] stack = new Token[200];
            int size = 0;
            for (int i = 0; i < b % 20; i++) {
                int digit = digit(a, i);
                stack[size++] =
                        digit < 2 ? Sign.values()[digit] : digit < 5 ? new Whole(i) : new Pair((byte) -i, digit);
            }
            for (int i = 0; i <= size; i++) {
                out[at + i] = switch (stack[i]) {
                    case null -> -1;
                    case Sign.PLUS -> 1000;
                    case Sign sign -> sign.name().length();
                    case Whole(long value) -> value;
                    case Pair pair -> (long) (pair.first * pair.second);
                };
            }
        });
    }

    @Test
    void eachCallOfValuesGivesANewArray() {
        assertSameAsJvm((a, b, out, at) -> {
            Sign[] signs = Sign.values();
            signs[(int) a & 1] = Sign.MINUS;
            out[at] = signs[0].ordinal() + 2L * Sign.values()[0].ordinal();
            out[at + 1] = signs == Sign.values() ? 1 : 0;
            out[at + 2] = Boolean.TRUE.equals(a > b) ? 1 : 0;
        });
    }

    @Test
    void aRangeWithMovingEndsHasAConstantLength() {
        assertSameAsJvm((a, b, out, at) -> {
            long[] all = {a, 1, 2, b, 4, 5};
            int row = (int) a & 1;
            out[at] = Arrays.copyOfRange(all, 3 * row, 3 * (row + 1))[(int) b % 3];
        });
    }
}
