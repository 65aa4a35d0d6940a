package dev.kiln.frontend.java.translate;

/** What a kernel does in each round of a loop. It is known only once the kernel has been translated. */
enum Waiting {
    /** Its threads never hear from each other, so each loop is a thread's own affair. */
    NONE,
    /** It tells the target that the loop may wait for another thread. */
    MARKED,
    /** It also leaves the loop once a thread has failed, since that one will never answer. */
    POLLED
}
