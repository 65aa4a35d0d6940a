/** What the runtime needs of the views, and users do not. */
package dev.kiln.gpu.internal;
