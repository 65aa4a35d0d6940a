/** Portable IR as typed values, a builder that checks them, and the one printer. It knows nothing of Java. */
package dev.kiln.frontend.java.ir;
