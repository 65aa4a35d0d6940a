/** What the host's code generator and its device agree on: the processor, names, limits and imports. */
package dev.kiln.host.abi;
