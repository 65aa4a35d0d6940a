package dev.kiln.compiler.job;

import dev.kiln.target.GpuObject;
import java.nio.file.Path;
import java.util.List;

/**
 * What a {@link Job} made.
 *
 * @param dependencies the files that it read on the way, and those whose absence mattered
 * @param present those of them that existed when the front end finished
 */
public record Product(GpuObject object, List<Path> dependencies, List<Path> present) {}
