/** What every route needs: the request, the user's macros and included files, and the CUDA toolkit. */
package dev.kiln.frontend.cpp.source;
