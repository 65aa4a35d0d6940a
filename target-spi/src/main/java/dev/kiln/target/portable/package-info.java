/** The catalogue of portable operations, for Kiln's own front ends and its LLVM pipeline. */
package dev.kiln.target.portable;
