/** Turns PTX into cubins and fatbins with NVIDIA's tools. Nothing here needs LLVM. */
package dev.kiln.nvptx.tools;
