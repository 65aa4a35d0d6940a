/** Puts compilers' errors at the user's line, and adds the remedy. */
package dev.kiln.frontend.cpp.errors;
