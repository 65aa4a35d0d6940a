/** What the host hands to a kernel: the shapes of its arguments, and the parameters that carry their leaves. */
package dev.kiln.frontend.java.entry;
