/** Parses modules, and links in the user's, the plug-in's and the vendor's libraries. */
package dev.kiln.llvm.link;
