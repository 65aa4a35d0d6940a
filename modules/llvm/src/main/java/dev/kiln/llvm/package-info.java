/** What a target built on LLVM extends: {@link dev.kiln.llvm.LlvmTarget}, and the view of the IR that its hooks get. */
package dev.kiln.llvm;
