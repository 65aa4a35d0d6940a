/** What Kiln's own modules ask of the process that they run in: C calls, facts from Linux, and cleaning up at exit. */
package dev.kiln.target.process;
