package dev.kiln.e2e.cooperation;

import java.util.List;
import java.util.Random;

/** Random Java expressions, with ballots and shuffles anywhere. */
final class Expressions {
    private final Random random;
    private final boolean shuffles;

    Expressions(Random random, boolean shuffles) {
        this.random = random;
        this.shuffles = shuffles;
    }

    String variable() {
        return String.valueOf("abc".charAt(random.nextInt(3)));
    }

    String number(int depth) {
        return switch (depth <= 0 ? 0 : random.nextInt(10)) {
            case 0, 1 -> leaf();
            case 2 -> "(%s + %s)".formatted(number(depth - 1), number(depth - 1));
            case 3 -> "(%s ^ %s >>> 2)".formatted(number(depth - 1), number(depth - 1));
            case 4 -> "in[" + number(depth - 1) + " & 63]";
            case 5 -> "(%s ? %s : %s)".formatted(condition(depth - 1), number(depth - 1), number(depth - 1));
            default -> meeting(depth);
        };
    }

    String meeting(int depth) {
        return shuffles && random.nextBoolean()
                ? shuffle(number(depth - 1))
                : "mix(Gpu.ballot(" + condition(depth - 1) + "))";
    }

    /** Returns a number that is the same in a whole block, whether or not a compiler can see that. */
    String uniform() {
        int constant = random.nextInt(64);
        return switch (random.nextInt(3)) {
            case 0 -> "(in.length + " + constant + ")";
            case 1 -> "(Gpu.blockIdX() + " + constant + ")";
            default -> "in[" + constant + " & 63]";
        };
    }

    String condition(int depth) {
        int kind = random.nextInt(depth <= 0 ? 4 : 7);
        if (kind >= 5) {
            return "(" + condition(depth - 1) + (kind == 5 ? " && " : " || ") + condition(depth - 1) + ")";
        }
        return kind == 0 ? "t < " + random.nextInt(70) : sometimes(number(depth));
    }

    String sometimes(String value) {
        return masked(value, 7) + " < " + (1 + random.nextInt(6));
    }

    static String masked(String value, int mask) {
        return "(" + value + " & " + mask + ")";
    }

    private String leaf() {
        String variable = variable();
        return switch (random.nextInt(8)) {
            case 0 -> uniform();
            case 1 -> "t";
            case 2 -> "Gpu.laneId()";
            default -> variable;
        };
    }

    private String shuffle(String value) {
        String operand = random.nextBoolean() ? Integer.toString(1 << random.nextInt(7)) : masked(leaf(), 71);
        String call = "Gpu.shuffle" + List.of("", "Up", "Down", "Xor").get(random.nextInt(4));
        return random.nextInt(4) == 0
                ? "((int) (%s((long) %s << 20, %s) >> 20))".formatted(call, value, operand)
                : "%s(%s, %s)".formatted(call, value, operand);
    }
}
