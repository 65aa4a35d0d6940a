package dev.kiln.jvm.schedule;

/** The launch is at fault, and not one thread. Another device would have refused it before it ran. */
final class Unfit extends Error {
    private static final long serialVersionUID = 1;

    Unfit(String message) {
        super(message);
    }
}
