/** What Kiln's own modules share, and users and plug-ins do not need. */
package dev.kiln.target.internal;
