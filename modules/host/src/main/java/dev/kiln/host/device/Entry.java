package dev.kiln.host.device;

import dev.kiln.host.sanitizer.CheckedKernel;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A loaded kernel, the function that runs blocks of it, and what the sanitizer knows of it, if there is one. */
record Entry(
        KernelSignature kernel,
        MemorySegment code,
        @Nullable CheckedKernel checked) {}
