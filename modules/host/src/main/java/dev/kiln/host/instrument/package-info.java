/** Makes a module report its accesses to the sanitizer: marks them before any pass, and turns the marks into calls after inlining. */
package dev.kiln.host.instrument;
