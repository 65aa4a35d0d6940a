/** Where class files come from: folders, jars and running classes. */
package dev.kiln.frontend.java.classpath;
