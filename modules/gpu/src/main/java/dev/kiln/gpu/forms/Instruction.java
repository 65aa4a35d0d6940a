package dev.kiln.gpu.forms;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static native method of a target's tile form, which that target defines in IR. It takes and gives what a
 * method with {@code @TargetCode} does, and writes only to shared memory and to arrays that its caller has just made.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Instruction {
    /** Returns how many of the first parameters are constants, which go into the function's name. They may be enums. */
    int value();
}
