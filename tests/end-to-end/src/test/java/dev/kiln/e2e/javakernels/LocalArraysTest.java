package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Grid;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Arrays that a kernel makes, of any rank and element type, and the JDK's methods on arrays. */
@SuppressWarnings("ReferenceEquality")
class LocalArraysTest extends OnDevice {
    private static final int[] STEPS = {-5, 0, 1, 3, 7, 29};

    record Complex(float re, float im) {
        Complex times(Complex o) {
            return new Complex(re * o.re - im * o.im, re * o.im + im * o.re);
        }
    }

    @Test
    void anArrayOfRecordsIsFilledInALoop() {
        assertSameAsJvm((a, b, out, at) -> {
            Complex[] powers = new Complex[4];
            powers[0] = new Complex(1, a);
            out[at] = powers[(int) b % 4] == null ? 1 : 0;
            for (int k = 1; k < powers.length; k++) {
                powers[k] = powers[k - 1].times(powers[0]);
            }
            out[at + 1] = bits(powers[(int) b % 4].re() + powers[3].im());
        });
    }

    static long[][] product(long[][] left, long[][] right) {
        long[][] product = new long[left.length][right[0].length];
        for (int i = 0; i < product.length; i++) {
            for (int j = 0; j < product[i].length; j++) {
                for (int k = 0; k < right.length; k++) {
                    product[i][j] += left[i][k] * right[k][j];
                }
            }
        }
        return product;
    }

    @Test
    void aPowerOfAMatrixCarriesAHelpersResultsRoundALoop() {
        assertSameAsJvm((a, b, out, at) -> {
            long[][] result = {{1, 0}, {0, 1}};
            long[][] square = {{a, 1}, {1, 0}};
            for (long left = b; left > 0; left >>= 1) {
                if ((left & 1) != 0) {
                    result = product(result, square);
                }
                square = product(square, square);
            }
            System.arraycopy(result[0], 0, out, at, 2);
            System.arraycopy(result[1], 0, out, at + 2, 2);
        });
    }

    @Test
    void eliminationSwapsRows() {
        assertSameAsJvm((a, b, out, at) -> {
            double[][] rows = new double[3][4];
            for (int i = 0; i < 12; i++) {
                rows[i / 4][i % 4] = (a + b * i * i + i) % 7 - 2.5;
            }
            for (int column = 0; column < 3; column++) {
                for (int row = column + 1; row < 3; row++) {
                    if (Math.abs(rows[row][column]) > Math.abs(rows[column][column])) {
                        double[] larger = rows[row];
                        rows[row] = rows[column];
                        rows[column] = larger;
                    }
                }
                for (int row = column + 1; row < 3; row++) {
                    double factor = rows[row][column] / rows[column][column];
                    for (int k = column; k < 4; k++) {
                        rows[row][k] -= factor * rows[column][k];
                    }
                }
            }
            out[at] = bits(rows[2][3] / rows[2][2]);
        });
    }

    @Test
    void anEditDistanceKeepsTheRowOfTheRoundBefore() {
        assertSameAsJvm((a, b, out, at) -> {
            String word = "kiln\u00e9\u4e2d";
            int[] previous = new int[word.length() + 1];
            Arrays.setAll(previous, i -> i);
            for (int i = 1; i <= b % 8; i++) {
                int[] current = new int[previous.length];
                current[0] = i;
                for (int j = 1; j < current.length; j++) {
                    int change = word.charAt(j - 1) == "linked\u4e2d".charAt((int) (a + i) % 7) ? 0 : 1;
                    current[j] = Math.min(previous[j - 1] + change, Math.min(previous[j], current[j - 1]) + 1);
                }
                previous = current;
            }
            out[at] = previous[word.length()];
        });
    }

    @Test
    void rowsOfATriangleAndPlanesOfACubeAreArraysOfTheirOwn() {
        assertSameAsJvm((a, b, out, at) -> {
            long[][] triangle = new long[3][];
            triangle[0] = new long[] {a};
            triangle[1] = new long[] {a, b};
            triangle[2] = a < b ? triangle[1] : new long[3];
            triangle[2][1]++;
            out[at++] = triangle[1][1] * 10 + triangle[(int) a % 3].length;

            short[][][] cube = new short[2][3][2];
            short[][] plane = cube[(int) a % 2];
            short[][] shallow = plane.clone();
            plane[(int) b % 3] = cube[0][0];
            shallow[(int) b % 3][1] = -3;
            plane[(int) b % 3][0] = (short) (a << 12);
            for (short[][] each : cube) {
                for (short[] row : each) {
                    out[at++] = row[0] + 7L * row[1];
                }
            }
        });
    }

    @Test
    void fillsAndCopiesPadAndOverlapAsTheJdksDo() {
        assertSameAsJvm((a, b, out, at) -> {
            long[] values = {1, a, 3, b, 5, 6};
            long[] before = values.clone();
            System.arraycopy(values, (int) a % 3, values, (int) b % 3, (int) (a + b) % 5);
            System.arraycopy(values, 0, out, at, values.length);
            System.arraycopy(out, at + (int) a % 2, out, at + (int) b % 2, 5);
            System.arraycopy(Arrays.copyOf(before, 8), 0, out, at + 6, 8);
            System.arraycopy(Arrays.copyOfRange(before, 4, 7), 0, out, at + 14, 3);
            Arrays.fill(out, at + 17, at + 17 + (int) b % 4, a);
            int from = (int) a % 3;
            out[at + 21] = Arrays.copyOfRange(before, from, from + 2)[1];

            char[] letters = new char[3];
            Arrays.fill(letters, (char) -a);
            boolean[] flags = Arrays.copyOf(new boolean[] {a < b}, 2);
            int[] steps = STEPS.clone();
            steps[from]++;
            out[at + 22] = letters[from] + (flags[(int) b % 2] ? 1 : 0) + 100L * steps[1] + STEPS[1];

            Complex[] roots = new Complex[3];
            Arrays.fill(roots, new Complex(a, b));
            Complex[] longer = Arrays.copyOf(roots, 4);
            out[at + 23] = longer[(int) a % 4] == null ? -1 : bits(longer[(int) a % 4].im());
        });
    }

    @Test
    void comparisonsAndSearchesTreatZerosAndNaNsAsTheJdksDo() {
        assertSameAsJvm((a, b, out, at) -> {
            float[] odd = {Float.NEGATIVE_INFINITY, -0f, 0f, 2, Float.NaN};
            float key = odd[(int) a % 5];
            out[at++] = Arrays.equals(new float[] {key, 1}, new float[] {odd[(int) b % 5], 1}) ? 1 : 0;
            out[at++] = Arrays.equals(new long[] {a}, a < b ? new long[] {a, 0} : new long[] {b}) ? 1 : 0;
            out[at++] = Arrays.equals(a < 2 ? null : STEPS, b < 2 ? null : STEPS.clone()) ? 1 : 0;
            out[at++] = Arrays.equals(new Complex[] {new Complex(key, 0)}, new Complex[] {new Complex(b, 0)}) ? 1 : 0;
            out[at++] = Arrays.binarySearch(odd, key);
            out[at++] = Arrays.binarySearch(STEPS, (int) (a - b));
            out[at++] = Arrays.binarySearch(STEPS, 1, 2 + (int) b % 4, (int) a);
            out[at] = Objects.checkIndex(a, 1001L) + Objects.checkFromToIndex(0, (int) b, 1000);
        });
    }

    private static long kinds(Object value) {
        return (value instanceof Cloneable ? 1L : 0)
                + (value instanceof Serializable ? 2 : 0)
                + (value instanceof Object[] ? 4 : 0)
                + (value instanceof int[] ? 8 : 0)
                + (value instanceof long[] ? 16 : 0)
                + (value instanceof int[][] ? 32 : 0)
                + (value instanceof Cloneable[] ? 64 : 0)
                + (value instanceof Record[] ? 128 : 0)
                + (value instanceof Comparable ? 256 : 0);
    }

    @Test
    void arraysHaveJavasSupertypes() {
        assertSameAsJvm((a, b, out, at) -> {
            out[at++] = kinds(out);
            out[at++] = kinds(STEPS);
            out[at++] = kinds(new int[2]);
            out[at++] = kinds(new int[2][2]);
            out[at++] = kinds(new int[][] {STEPS});
            out[at++] = kinds(new Complex[] {new Complex(a, b)});
            out[at++] = kinds(new Object[] {new Complex(a, b)});
            out[at] = kinds(a < b ? new long[1] : a == b ? new int[1][1] : null);
        });
    }

    @Test
    void emptyArraysAreNotTheSameArray() {
        assertSameAsJvm((a, b, out, at) -> {
            int[] first = new int[0];
            int[] second = {};
            int[][] rows = new int[2][0];
            out[at++] = first == second ? 1 : 0;
            out[at++] = (a < b ? first : second) == first ? 1 : 0;
            out[at++] = rows[(int) a % 2] == rows[(int) b % 2] ? 1 : 0;
            out[at] = first == first.clone() ? 1 : 0;
        });
    }

    @Test
    void aBufferIsNotItsShorterSlice() {
        var whole = own(device.upload(new int[4]));
        var out = own(device.upload(new boolean[3]));
        device.kernel((int[] all, int[] again, int[] start, int[] end, boolean[] same) -> {
                    same[0] = all == again;
                    same[1] = all == start;
                    same[2] = start == end;
                })
                .launch(Grid.blocks(1).withBlock(1), whole, whole, whole.slice(0, 2), whole.slice(2, 2), out);
        assertThat(out.toBooleanArray()).containsExactly(true, false, false);
    }
}
