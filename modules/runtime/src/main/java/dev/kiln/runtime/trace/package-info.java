/** Launches, copies and waits as events of the JDK Flight Recorder. While that is off, only {@code Tracing} is loaded. */
package dev.kiln.runtime.trace;
