package dev.kiln.gpu;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * States the size of the blocks that a method runs in. It holds for every kernel that is this method or calls it, so a
 * lambda gets a size by calling a method that has one.
 *
 * <p>A launch whose grid names no block uses this one, and a launch with another is refused. The compiler knows the
 * size and the range of a thread's index, so a shared array that is indexed by them needs no checks.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface BlockSize {
    /** Returns the threads along x, and if given along y and z: {@code 256}, or <code>{16, 16}</code>. */
    int[] value();
}
