/** Where a program starts: see {@link dev.kiln.Kiln}. */
package dev.kiln;
