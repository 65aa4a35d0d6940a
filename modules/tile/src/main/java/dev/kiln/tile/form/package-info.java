/**
 * How tiles are held, moved and multiplied. {@link dev.kiln.tile.form.Form} is the portable way, which a vendor's plug-in
 * extends. All of it is kernel code. It is compiled with no checks, which the device {@code jvm} does make.
 */
package dev.kiln.tile.form;
