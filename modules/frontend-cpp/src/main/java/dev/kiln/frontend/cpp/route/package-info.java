/** Tries the routes in turn, and chooses whose errors to report. */
package dev.kiln.frontend.cpp.route;
