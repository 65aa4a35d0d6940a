/** Checks the events of sanitized code: bounds against regions of memory, and races against shadow memory and vector clocks. */
package dev.kiln.host.sanitizer;
