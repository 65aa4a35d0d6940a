/** Device memory: its pool, typed views of it, and copies and fills. */
package dev.kiln.runtime.memory;
