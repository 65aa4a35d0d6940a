package dev.kiln.runtime.spi;

/** How well an object suits a device. Immutable. */
public final class Fit {
    private final int score;
    private final String reason;

    private Fit(int score, String reason) {
        this.score = score;
        this.reason = reason;
    }

    /** The object runs. The highest score, which is at least 0, is loaded; among equals, the first. */
    public static Fit of(int score) {
        if (score < 0) {
            throw new IllegalArgumentException("a score is at least 0, not " + score);
        }
        return new Fit(score, "");
    }

    /** The object does not run, for a reason such as {@code "a cubin for sm_75 does not run on sm_90"}. */
    public static Fit none(String reason) {
        return new Fit(-1, reason);
    }

    /** Returns whether the object runs. */
    public boolean fits() {
        return score >= 0;
    }

    /** Returns the score, or -1 if the object does not run. */
    public int score() {
        return score;
    }

    /** Returns why the object does not run, or "". */
    public String reason() {
        return reason;
    }
}
