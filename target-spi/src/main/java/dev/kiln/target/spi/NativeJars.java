package dev.kiln.target.spi;

/**
 * Marks a module that exists to require one platform's native jars. Nothing calls a provider: being one makes the
 * module system resolve it, so users need no {@code --add-modules}.
 */
public interface NativeJars {}
