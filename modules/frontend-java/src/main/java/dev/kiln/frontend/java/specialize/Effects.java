package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.value.Origin;
import java.util.HashSet;
import java.util.Set;

/** What a copy of a method does, itself or through its calls. It is filled in while the copy is translated. */
public final class Effects {
    /** The memory that it writes, that it writes atomically, and that its result may refer to. */
    public final Set<Origin> writes = new HashSet<>();

    public final Set<Origin> atomics = new HashSet<>();
    public final Set<Origin> returns = new HashSet<>();

    public boolean canFail;
    public boolean canReturn;

    /** Whether it has an operation that threads make together. */
    public boolean convergent;
}
