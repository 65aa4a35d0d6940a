/** A module that a source compiler wrote, as a front end reads and edits it before any target does. */
package dev.kiln.llvm.source;
