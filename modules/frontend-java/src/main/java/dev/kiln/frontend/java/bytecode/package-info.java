/** Finds and decodes classes, and knows what their instructions mean on the JVM. It knows nothing of IR. */
package dev.kiln.frontend.java.bytecode;
