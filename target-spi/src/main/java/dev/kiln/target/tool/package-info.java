/** Help for plug-ins that find and run outside tools. */
package dev.kiln.target.tool;
