/** What the JVM settles when it links: subtypes, the method that a call selects, and whether code is sound. */
package dev.kiln.frontend.java.linkage;
