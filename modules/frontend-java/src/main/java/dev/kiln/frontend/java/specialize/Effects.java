package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import java.util.HashSet;
import java.util.Set;

/** What a copy of a method does, itself or through its calls. It is filled in while the copy is translated. */
public final class Effects {
    /** The memory that it writes, and that it writes atomically. */
    public final Set<Origin> writes = new HashSet<>();

    public final Set<Origin> atomics = new HashSet<>();

    /** The memory whose arrays it compares with {@code ==}. */
    public final Set<Origin> compared = new HashSet<>();

    /** The shared arrays that it asks for. */
    public final Set<ArrayValue> shared = new HashSet<>();

    public boolean canFail;
    public boolean canReturn;

    /** Whether it has an operation that threads make together. */
    public boolean convergent;
}
