package dev.kiln.natives.llvm;

import dev.kiln.target.spi.NativeJars;

/** The provider through which service binding finds this module. */
public final class LlvmJars implements NativeJars {}
