/** What can go wrong: the refusals of a compile, and the checks that a kernel can fail. */
package dev.kiln.frontend.java.refusal;
