/** Jars inside jars, which the cache and the Java front end both read. */
package dev.kiln.target.jar;
