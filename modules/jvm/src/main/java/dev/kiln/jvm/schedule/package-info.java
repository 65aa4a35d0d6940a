/** Runs the threads of a grid one at a time, in a repeatable order, and lets them meet. */
package dev.kiln.jvm.schedule;
