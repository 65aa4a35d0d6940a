package dev.kiln.runtime;

import dev.kiln.runtime.tune.Settings;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way to run a kernel: fixed parameters, macros and a block size, each of which may be absent.
 * {@link KernelLoader#withChoices} takes a list of them. Immutable. A buffer whose view is within a constant stays its
 * owner's.
 *
 * {@snippet :
 * List<Choice> choices = Choice.product(Choice.constants(0, 1, 2, 4), Choice.blocks(128, 256));
 * }
 */
public final class Choice {
    private static final Choice EMPTY = new Choice(Settings.NONE);

    final Settings settings;

    Choice(Settings settings) {
        this.settings = settings;
    }

    /** Returns the choice that sets nothing. */
    public static Choice empty() {
        return EMPTY;
    }

    /**
     * Returns a choice for each value of one {@linkplain #withConstant fixed parameter}. The values may also come as one array
     * of primitives.
     */
    public static List<Choice> constants(int parameter, Object... values) {
        // Java passes an int[] as one value, and no kernel could take that as a constant.
        Class<?> element =
                values.length == 1 && values[0] != null ? values[0].getClass().componentType() : null;
        Object all = element != null && element.isPrimitive() ? values[0] : values;
        List<Choice> choices = new ArrayList<>();
        for (int i = 0; i < Array.getLength(all); i++) {
            choices.add(EMPTY.withConstant(parameter, Array.get(all, i)));
        }
        return List.copyOf(choices);
    }

    /** Returns a choice for each value of one {@linkplain #withDefine macro}. */
    public static List<Choice> defines(String name, int... values) {
        List<Choice> choices = new ArrayList<>();
        for (int value : values) {
            choices.add(EMPTY.withDefine(name, value));
        }
        return List.copyOf(choices);
    }

    /** Returns a choice for each size of a block of one dimension. */
    public static List<Choice> blocks(int... sizes) {
        List<Choice> choices = new ArrayList<>();
        for (int size : sizes) {
            choices.add(EMPTY.withBlock(size));
        }
        return List.copyOf(choices);
    }

    /**
     * Returns every combination of one choice from each list. The last list varies fastest.
     *
     * @throws IllegalArgumentException if two lists set the same parameter or macro, or both set the block
     */
    @SafeVarargs
    public static List<Choice> product(List<Choice>... lists) {
        List<Choice> product = List.of(EMPTY);
        for (List<Choice> list : lists) {
            List<Choice> longer = new ArrayList<>();
            for (Choice first : product) {
                for (Choice second : list) {
                    longer.add(new Choice(first.settings.and(second.settings)));
                }
            }
            product = longer;
        }
        return List.copyOf(product);
    }

    /**
     * Fixes a parameter of a Java kernel, as {@link KernelLoader#withConstant} does.
     *
     * @throws IllegalArgumentException if no kernel can take the value
     */
    public Choice withConstant(int parameter, Object value) {
        return new Choice(settings.withConstant(parameter, value));
    }

    /** Defines a macro for C++ source, as {@link dev.kiln.target.KernelModule#withDefine} does. */
    public Choice withDefine(String name, int value) {
        return new Choice(settings.withDefine(name, value));
    }

    /** Sets the threads of a block. */
    public Choice withBlock(int x) {
        return withBlock(x, 1, 1);
    }

    /** Sets the threads of a block along two axes. */
    public Choice withBlock(int x, int y) {
        return withBlock(x, y, 1);
    }

    /** Sets the threads of a block along each axis. A launch's grid gets this block, so it needs none of its own. */
    public Choice withBlock(int x, int y, int z) {
        Grid.requireAtLeast(1, "block size", x, y, z);
        return new Choice(settings.withBlock(x, y, z));
    }

    /**
     * Returns the value of a fixed parameter, as it was given.
     *
     * @throws IllegalArgumentException if this choice does not fix it
     */
    public Object constant(int parameter) {
        return present(settings.constants.get(parameter), "parameter ", parameter);
    }

    /**
     * Returns the value of a macro.
     *
     * @throws IllegalArgumentException if this choice does not define it
     */
    public int define(String name) {
        return present(settings.defines.get(name), "the macro ", name);
    }

    /** Returns the threads of a block along axis 0, 1 or 2; 0 if this choice leaves the block to the grid or kernel. */
    public int block(int axis) {
        return settings.block.get(axis);
    }

    private <T> T present(@Nullable T value, String kind, Object which) {
        if (value == null) {
            throw new IllegalArgumentException("the choice " + this + " does not set " + kind + which);
        }
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Choice that && settings.equals(that.settings);
    }

    @Override
    public int hashCode() {
        return settings.hashCode();
    }

    /** Returns what it sets, such as <code>{parameter 0 = 4, block 256}</code>. */
    @Override
    public String toString() {
        return settings.toString();
    }
}
