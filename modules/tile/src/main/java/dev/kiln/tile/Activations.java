package dev.kiln.tile;

import dev.kiln.tile.form.Form;

/**
 * Functions for the results of a product, which take a few instructions where the hardware has approximations. They also run on
 * the JVM, on any thread. Each is within 2^-21 of the truth, times the size of its argument if that is above 1.
 */
public final class Activations {
    /** Twice the square root of 2 over pi. */
    private static final float LINEAR = 1.5957692f;

    private static final float CUBIC = LINEAR * 0.044715f;

    private Activations() {}

    /** Returns {@code 1 / (1 + exp(-x))}. */
    public static float sigmoid(float x) {
        Form form = Form.ofTarget();
        return form.reciprocal(1 + form.exp(-x));
    }

    /** Returns GELU in its tanh form: {@code x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))}. */
    public static float gelu(float x) {
        return x * sigmoid(x * Math.fma(x * x, CUBIC, LINEAR));
    }
}
