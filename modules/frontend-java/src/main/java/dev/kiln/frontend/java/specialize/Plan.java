package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import java.lang.constant.ClassDesc;
import java.util.Set;

/**
 * The choices for a kernel that are known only once it has been translated. Most kernels keep the first plan, and are
 * translated once.
 *
 * @param onConstants whether methods are copied for their constant arguments. Each copy costs time to compile, and LLVM
 *     propagates constants by itself, so this is only for a kernel that needs one here, as the length of an array
 * @param compared the classes whose objects it compares with {@code ==}, which so keep their identity
 * @param listed the types of local array into which it stores what memory cannot hold, such as a row
 * @param unrolled the loops that are written out, since what they make differs in size from round to round
 * @param endless the loops that turned out to have no constant, small number of rounds
 * @param writesTwins whether it writes or compares a local array that a merge copied while it was in use elsewhere
 */
public record Plan(
        boolean onConstants,
        Waiting waiting,
        Set<ClassDesc> compared,
        Set<ClassDesc> listed,
        Set<Loop> unrolled,
        Set<Loop> endless,
        boolean writesTwins) {
    /** What a kernel does in each round of a loop. */
    public enum Waiting {
        /** Its threads never hear from each other, so each loop is a thread's own affair. */
        NONE,
        /** It tells the target that the loop may wait for another thread. */
        MARKED,
        /** It also leaves the loop once a thread has failed, since that one will never answer. */
        POLLED
    }

    /** A loop, by its first instruction. */
    public record Loop(MethodInfo method, int header) {}

    public static final Plan FIRST = new Plan(false, Waiting.NONE, Set.of(), Set.of(), Set.of(), Set.of(), false);

    /** What every kernel with tiles comes to need. */
    public static final Plan TILES = new Plan(true, Waiting.POLLED, Set.of(), Set.of(), Set.of(), Set.of(), false);
}
