/** The Maven plug-in that compiles a project's kernels at build time. */
@NullMarked
package dev.kiln.maven;

import org.jspecify.annotations.NullMarked;
