package dev.kiln.runtime.specialize;

import dev.kiln.runtime.code.JavaMethod.Passing;
import dev.kiln.runtime.memory.BufferView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the copy of a Java kernel that suits the objects of a launch. A copy is an ordinary kernel, whose parameters are
 * those objects' leaves. Safe for many threads.
 */
public abstract sealed class Specializer permits MethodSpecializer, FinishedCopy {
    /** One for each argument that a launch passes. */
    final List<Passing> passing = new ArrayList<>();

    public final String name;

    Specializer(String name) {
        this.name = name;
    }

    /** Returns whether a launch may pass something that is taken apart. */
    public final boolean takesObjects() {
        return passing.contains(Passing.SHAPED) || passing.contains(Passing.STRUCT);
    }

    /** Returns whether a launch's argument is taken apart, and not passed as it is. */
    final boolean takesApart(int index, @Nullable Object value) {
        return passing.get(index) == Passing.SHAPED || (passing.get(index) == Passing.STRUCT && lacksStruct(value));
    }

    static boolean lacksStruct(@Nullable Object value) {
        return value instanceof Record record && ObjectArgument.holdsNull(record);
    }

    /** Returns whether a launch's values are the kernel's parameters as they stand. */
    public boolean areLeaves(@Nullable Object[] values) {
        return false;
    }

    /** Refuses an object that is not of the parameter's type. */
    void checkType(int index, @Nullable Object value, String subject) {}

    /** Returns a buffer as the array or view that a generic parameter takes, or null if it takes none. */
    @Nullable
    Object typed(int index, BufferView buffer) {
        return null;
    }

    /** Returns the copy for a launch's objects. An argument that is passed as it is has null. */
    abstract Copy copyFor(@Nullable ObjectArgument[] objects);
}
