/** What a device that runs source as it is needs of a front end. */
package dev.kiln.target.source;
