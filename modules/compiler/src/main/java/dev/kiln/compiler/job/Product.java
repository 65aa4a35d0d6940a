package dev.kiln.compiler.job;

import dev.kiln.target.GpuObject;
import java.nio.file.Path;
import java.util.List;

/** What a {@link Job} made, and the files that it read on the way. */
public record Product(GpuObject object, List<Path> dependencies) {}
