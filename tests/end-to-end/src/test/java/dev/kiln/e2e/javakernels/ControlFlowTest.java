package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ControlFlowTest extends OnDevice {
    private static boolean bump(int[] counter, boolean result) {
        counter[0]++;
        return result;
    }

    static void logic(long a, long b, long[] out, int at) {
        int[] counter = new int[1];
        boolean p = (a & 1) != 0;
        boolean q = (a & 2) != 0;
        boolean r = (a & 4) != 0;
        out[at++] = p || (q && bump(counter, r)) ? 1 : 0;
        out[at++] = counter[0];
        out[at++] = (p ^ q) && !r ? 1 : 0;
    }

    static void logicKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        logic(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void shortCircuitsSkipTheirRightSide() {
        assertSameAsJvm(device.kernel(ControlFlowTest::logicKernel), ControlFlowTest::logic, 0, 1, 2, 3, 4, 5, 6, 7);
    }

    private static long step(long n, long limit) {
        if (n > limit) {
            return n - limit;
        }
        return n % 2 == 0 ? n / 2 : 3 * n + 1;
    }

    private static long nested(long a, long b) {
        long sum = 0;
        outer:
        for (int i = 0; i < a; i++) {
            for (int j = 0; j < 9; j++) {
                if (j == i) {
                    continue;
                }
                if (j > b) {
                    break;
                }
                if (i * j > 40) {
                    break outer;
                }
                if (i + j == 7) {
                    continue outer;
                }
                sum = sum * 3 + j;
            }
            sum++;
        }
        return sum;
    }

    @SuppressWarnings({"fallthrough", "FallThrough", "StatementSwitchToExpressionSwitch"})
    private static int dense(int key) {
        int result = 0;
        switch (key) {
            case 0:
            case 1:
                result += 5;
            case 2:
                result += 7;
                break;
            case 4:
                return -1;
            default:
                result = key;
        }
        return result;
    }

    static void loops(long a, long b, long[] out, int at) {
        long n = a;
        long swapped = b;
        int rounds = 0;
        do {
            long next = step(n, b);
            n = swapped;
            swapped = next;
        } while (++rounds < 20 && n != 1);
        out[at++] = n * 100 + rounds;
        out[at++] = nested(a, b);
        out[at++] = dense((int) a);
        out[at++] = a
                + switch ((int) b) {
                    case -1000, 7 -> 1;
                    case 4000 -> 2;
                    case 12 -> (int) nested(b, a);
                    default -> 3;
                };
    }

    static void loopsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        loops(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void loopsSwitchesAndEarlyReturns() {
        assertSameAsJvm(
                device.kernel(ControlFlowTest::loopsKernel),
                ControlFlowTest::loops,
                -1000,
                0,
                1,
                2,
                3,
                4,
                7,
                12,
                27,
                4000);
    }

    static void number(int[] items) {
        int i = Gpu.globalIdX();
        if (i < items.length) {
            items[i] += i + 1;
        }
    }

    @Test
    void everyItemOfAnOddCountIsWrittenOnce() {
        for (int count : new int[] {1, 7, 13}) {
            var items = own(device.upload(new int[16]));
            device.kernel(ControlFlowTest::number).launch(Grid.cover(count), items.slice(0, count));
            assertThat(items.toIntArray())
                    .isEqualTo(IntStream.range(0, 16)
                            .map(i -> i < count ? i + 1 : 0)
                            .toArray());
        }
    }
}
