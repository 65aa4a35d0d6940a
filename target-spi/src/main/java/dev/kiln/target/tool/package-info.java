/** Help for plug-ins that find and run outside tools. Any thread may call the static methods. */
package dev.kiln.target.tool;
