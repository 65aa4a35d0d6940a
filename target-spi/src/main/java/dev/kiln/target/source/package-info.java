/** What the compiler, and a device that runs source as it is, need of the Java front end. */
package dev.kiln.target.source;
