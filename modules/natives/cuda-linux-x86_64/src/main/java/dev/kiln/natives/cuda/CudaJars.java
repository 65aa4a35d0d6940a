package dev.kiln.natives.cuda;

import dev.kiln.target.spi.NativeJars;

/** The provider through which service binding finds this module. */
public final class CudaJars implements NativeJars {
    /** For {@link java.util.ServiceLoader}. */
    public CudaJars() {}
}
