package dev.kiln.gpu;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a static method other code for one target: either {@link #assembly} or {@link #ir}. The first of a method's
 * annotations that fits the target and its chip replaces each call. The Java body serves all other targets and the JVM,
 * so the two must mean the same.
 *
 * <p>Parameters are primitives, arrays of primitives and views, and the result is a primitive or {@code void}. In LLVM's
 * types a {@code boolean} is {@code i1}, a {@code char} is {@code i16}, and an array or a view is the {@code ptr} to its
 * first element, with no length; null fails a check. Assembly has a {@code boolean} or a {@code byte} in 32 bits. Nothing checks what the code does with that address.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
@Repeatable(TargetCode.List.class)
public @interface TargetCode {
    /** Returns the target's name, as in a target attribute. */
    String target();

    /** Returns the oldest chip that has the instructions, or "" if all have. */
    String minChip() default "";

    /** Returns the only chips that the code is for, or none if it is for all. */
    String[] chips() default {};

    /** Returns inline assembly in LLVM's notation: {@code $0} is the result, if there is one, and the parameters follow. */
    String assembly() default "";

    /** Returns LLVM's constraints for the operands of {@link #assembly}, such as {@code "=r,r,r"}. */
    String constraints() default "";

    /** Returns LLVM IR that defines a function with the method's name and types, and whatever that needs. */
    String ir() default "";

    /**
     * Returns whether the code does more than the Java body shows, such as reading a clock or ordering memory. Assembly
     * that takes only primitives and has a result may otherwise be moved, merged or dropped.
     */
    boolean sideEffects() default false;

    /** Returns whether threads run the code together. That is implied if they do so in the Java body. */
    boolean convergent() default false;

    /** Holds the annotations of a method that has several. */
    @Documented
    @Retention(RetentionPolicy.CLASS)
    @Target(ElementType.METHOD)
    @interface List {
        /** Returns them in the order of the source. */
        TargetCode[] value();
    }
}
