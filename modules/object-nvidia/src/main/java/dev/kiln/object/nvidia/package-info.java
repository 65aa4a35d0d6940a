/** NVIDIA's containers, parameter tables and compatibility rules. Everything here is safe for many threads. */
package dev.kiln.object.nvidia;
