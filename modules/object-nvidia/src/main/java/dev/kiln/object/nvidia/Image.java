package dev.kiln.object.nvidia;

import dev.kiln.target.KernelSignature;
import java.util.List;

/** Code for one architecture, which has been checked to be whole. Immutable. */
public sealed interface Image permits Ptx, Cubin {
    /** Returns what the code was made for. */
    Architecture architecture();

    /** Returns the kernel table. */
    List<KernelSignature> kernels();
}
