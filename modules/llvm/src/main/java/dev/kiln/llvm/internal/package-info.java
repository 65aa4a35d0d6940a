/** The LLVM preset's loading, threads and C API conveniences, shared with the host device alone. */
package dev.kiln.llvm.internal;
