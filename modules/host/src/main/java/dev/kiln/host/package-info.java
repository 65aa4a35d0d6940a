/** What the host's target and its device share. */
package dev.kiln.host;
