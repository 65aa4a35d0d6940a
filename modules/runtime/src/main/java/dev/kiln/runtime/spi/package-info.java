/** What a plug-in implements to add a kind of device, or a source of compiled kernels. */
package dev.kiln.runtime.spi;
