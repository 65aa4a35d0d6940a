/** The top layer: opens a device, puts the layers below together, and closes them in order. */
package dev.kiln.runtime.device;
