package dev.kiln.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;

/** Times in seconds, and their median and spread. */
final class Samples {
    private final List<Double> seconds = new ArrayList<>();

    /** Times each of {@code count} runs, after untimed ones. The work gets a number that never repeats. */
    static Samples of(int warmUps, int count, IntConsumer work) {
        return new Samples().time(warmUps, count, work);
    }

    /** Adds times, as {@link #of} takes them. */
    Samples time(int warmUps, int count, IntConsumer work) {
        for (int i = 0; i < warmUps + count; i++) {
            long start = System.nanoTime();
            work.accept(i);
            if (i >= warmUps) {
                add((System.nanoTime() - start) / 1e9);
            }
        }
        return this;
    }

    void add(double time) {
        seconds.add(time);
    }

    /** Adds the times of a peer that prints lines of a label and seconds. */
    Samples addFrom(String output, String label) {
        output.lines()
                .filter(line -> line.startsWith(label + " "))
                .forEach(line -> add(Double.parseDouble(line.substring(label.length() + 1))));
        return this;
    }

    double median() {
        return percentile(50);
    }

    private double percentile(int rank) {
        List<Double> sorted = seconds.stream().sorted().toList();
        return sorted.get(Math.round((sorted.size() - 1) * rank / 100f));
    }

    /** Prints these times beside a peer's, and how many times as fast these are. */
    void report(String row, String peer, Samples theirs) {
        System.out.printf(
                Locale.ROOT,
                "%-46s %-28s %-16s %-28s speed %.2fx%n",
                row,
                this,
                peer,
                theirs,
                theirs.median() / median());
    }

    void report(String row) {
        System.out.printf(Locale.ROOT, "%-46s %s%n", row, this);
    }

    @Override
    public String toString() {
        boolean micro = median() < 1e-3;
        double scale = micro ? 1e6 : 1e3;
        return String.format(
                Locale.ROOT,
                "%.2f %s (%.2f-%.2f)",
                median() * scale,
                micro ? "us" : "ms",
                percentile(10) * scale,
                percentile(90) * scale);
    }
}
