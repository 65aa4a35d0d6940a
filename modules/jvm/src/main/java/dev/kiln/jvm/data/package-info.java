/** Turns the bytes of a launch, and device memory, into the objects and arrays that bytecode needs. */
package dev.kiln.jvm.data;
