/** What the runtime and the device {@code jvm} need of kernels and views, and users do not. */
package dev.kiln.gpu.internal;
