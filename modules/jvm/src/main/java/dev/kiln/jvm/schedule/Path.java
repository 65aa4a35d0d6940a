package dev.kiln.jvm.schedule;

import dev.kiln.jvm.data.World;
import java.util.Arrays;
import java.util.List;

/**
 * Where a thread is in the source. For each call it has the method, then each loop that the thread is in, and then the
 * instruction. A step has a place in its high half, and in its low half the loop's round, or how many calls the
 * instruction has led to: more than one if it calls the JDK, which is not rewritten, and that calls back.
 *
 * <p>Two threads are on the same path if their steps are equal. Otherwise the one whose steps come first is behind.
 */
public final class Path {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final long NO_LOOP = -1;
    /** Enough for the 200 calls that other devices allow, with three loops in each. */
    private static final int MOST_STEPS = 1024;

    private long[] steps = new long[32];
    private int length = 1;
    private long site;

    Path() {}

    /**
     * Starts a method, and returns the base of its steps.
     *
     * @param room how many steps it needs: its own, its deepest loop's, an instruction's and a spare one
     */
    public int enter(int method, int room) {
        int base = length;
        steps[base - 1]++;
        length = base + room;
        if (length > steps.length) {
            steps = Arrays.copyOf(steps, 2 * length);
        }
        steps[base] = step(method);
        steps[base + 1] = NO_LOOP;
        return base;
    }

    /** Starts a round of the loop at a place, which has {@code depth} others around it. */
    public void round(int base, int depth, int place) {
        int at = base + 1 + depth;
        int round = steps[at] >> Integer.SIZE == place ? (int) steps[at] + 1 : 0;
        steps[at] = step(place) | Integer.toUnsignedLong(round);
        steps[at + 1] = NO_LOOP;
    }

    /** Comes before a call at a place in a method, within {@code depth} loops. */
    public void call(int base, int depth, int place) {
        steps[base + 1 + depth] = step(place);
        length = base + 2 + depth;
        site = steps[base] | place;
    }

    /**
     * Comes after a call, and before a return. Between calls the path ends in the spare step, so a method that a debugger
     * invokes changes no other.
     */
    public void endAt(int base, int room) {
        length = base + room;
    }

    private static long step(int place) {
        return (long) place << Integer.SIZE;
    }

    /** Returns a number for the instruction of the last call. */
    long site() {
        return site;
    }

    /** Takes the steps from the calling thread's stack, which shows no rounds. */
    void readStack() {
        List<StackWalker.StackFrame> frames =
                STACK.walk(all -> all.filter(Path::isInKernel).toList());
        length = frames.size();
        steps = steps.length < length ? new long[length] : steps;
        for (int i = 0; i < length; i++) {
            steps[length - 1 - i] = step(frames.get(i).getByteCodeIndex());
        }
    }

    /** Returns the frame of the kernel's code that called into the device. */
    static StackWalker.StackFrame caller() {
        return STACK.walk(all -> all.filter(Path::isInKernel).findFirst()).orElseThrow();
    }

    private static boolean isInKernel(StackWalker.StackFrame frame) {
        return World.isProgram(frame.getDeclaringClass());
    }

    /** A virtual thread's stack moves to the heap when it pauses, so one that pauses in each call would never overflow. */
    void checkDepth() {
        if (length > MOST_STEPS) {
            throw new StackOverflowError(
                    "a thread waits for others within hundreds of calls. End the recursion sooner");
        }
    }

    int compareTo(Path other) {
        return Arrays.compare(steps, 0, length, other.steps, 0, other.length);
    }

    /** Returns whether two paths are the same, but for their rounds. */
    boolean hasPlacesOf(Path other) {
        boolean same = length == other.length;
        for (int i = 0; same && i < length; i++) {
            same = (steps[i] ^ other.steps[i]) >> Integer.SIZE == 0;
        }
        return same;
    }
}
