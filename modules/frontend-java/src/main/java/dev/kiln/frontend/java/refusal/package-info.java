/** The errors of the Java front end. */
package dev.kiln.frontend.java.refusal;
