/** Takes the objects of a launch apart, and finds the copy of a Java kernel for their shapes. */
package dev.kiln.runtime.specialize;
