package dev.kiln.host.device;

import dev.kiln.target.KernelSignature;
import java.lang.foreign.MemorySegment;

/** A loaded kernel, and the function that runs blocks of it. */
record Entry(KernelSignature kernel, MemorySegment code) {}
