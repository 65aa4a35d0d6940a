/** From source to a loaded kernel: finding code for a device, and caching its modules. */
package dev.kiln.runtime.code;
