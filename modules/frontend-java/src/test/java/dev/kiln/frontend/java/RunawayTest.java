package dev.kiln.frontend.java;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.Diagnostic;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Specialisation that would never end, or not soon, is one error that names its limit. */
class RunawayTest {
    private static final String CLASSES = """
            record Pair(Object a, Object b) {}
            static final class Node { int value; Node left; Node right; }
            """;

    private static void assertOneError(String helpers, String body, String words) {
        List<Diagnostic> errors = Sources.failure(
                        Sources.members(CLASSES + helpers + "\nstatic void kernel(int[] a) { " + body + " }")
                                .withKernel("kernel"))
                .diagnostics();
        assertThat(errors).singleElement().asString().startsWith("K.java:").contains(words);
    }

    private static String levels(String pattern) {
        return IntStream.rangeClosed(1, 30)
                .mapToObj(i -> pattern.formatted(i, i - 1))
                .collect(joining());
    }

    @Test
    void inliningThatDoublesAtEachLevel() {
        assertOneError(
                "static void m0(Node n) { n.value++; }" + levels("static void m%d(Node n) { m%d(n); m%<d(n); }"),
                "m30(new Node());",
                "more than 20000 calls");
    }

    @Test
    void shapesThatDoubleAtEachLevel() {
        assertOneError(
                "static int m0(Object p) { return 1; }"
                        + levels("static int m%d(Object p) { return m%d(new Pair(p, 1)) + m%<d(new Pair(p, 2f)); }"),
                "a[0] = m30(1);",
                "more than 2048 combinations of classes and lambdas");
    }

    @Test
    void recursionThatWrapsItsLambda() {
        assertOneError(
                "interface F { int of(int x); }"
                        + "static int wrap(F f, int n) { return n == 0 ? f.of(1) : wrap(x -> f.of(x) + 1, n - 1); }",
                "a[0] = wrap(x -> x, a[1]);",
                "recursion");
    }

    @Test
    void recursionWhoseConstantsNeverRepeat() {
        assertOneError(
                "static int up(int k, int[] a) { return a[0] < k ? k : up(k + 1, a) + up(2 * k, a); }",
                "a[0] = up(1, a);",
                "recursion");
    }

    @Test
    void aValueThatDoublesInEachRound() {
        assertOneError(
                "",
                "Object p = 1; for (int i = 0; i < a[0]; i++) p = new Pair(p, p); a[1] = p instanceof Pair ? 1 : 0;",
                "more than 4096 values");
    }

    @Test
    void aTreeThatGrowsWithTheData() {
        assertOneError(
                """
                static Node insert(Node tree, int value) {
                    if (tree == null) { tree = new Node(); tree.value = value; }
                    else if (value < tree.value) tree.left = insert(tree.left, value);
                    else tree.right = insert(tree.right, value);
                    return tree;
                }""",
                "Node tree = null; for (int value : a) tree = insert(tree, value); a[0] = tree.value;",
                "needs a heap");
    }

    @Test
    void manyRowsOrObjectsThatAreReplaced() {
        assertOneError("", "int[][] m = new int[1000][2]; m[a[0]] = m[a[1]];", "more than 64 rows");
        assertOneError("", "Node[] all = new Node[257]; all[a[0]] = new Node();", "at most 256 mutable objects");
    }

    @Test
    void aLoopThatIsTooLongToWriteOut() {
        String body = "for (int i = 0; i < %d; i++) a[i] = (new int[i + 1])[a[0]];";
        assertThat(Sources.ir(Sources.members("static void kernel(int[] a) { " + body.formatted(64) + " }")))
                .contains("alloca [64 x i32]");
        assertOneError("", body.formatted(65), "length is not a constant");
    }
}
