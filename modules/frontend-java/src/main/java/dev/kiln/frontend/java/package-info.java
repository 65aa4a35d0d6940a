/** The front end: it compiles source, picks the kernels, and has them translated. */
package dev.kiln.frontend.java;
