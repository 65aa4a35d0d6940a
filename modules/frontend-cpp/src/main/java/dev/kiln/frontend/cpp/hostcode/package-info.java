/** Gets clang past host code that uses names which Kiln's headers lack, while device code stays fully checked. */
package dev.kiln.frontend.cpp.hostcode;
