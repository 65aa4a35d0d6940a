/** Java that is compiled into kernels in place of what the JVM does by other means. It never runs on the JVM. */
package dev.kiln.frontend.java.substitute;
