/** What functions need that only their kernel or its launch can give: shared arrays and tensor maps. */
package dev.kiln.frontend.java.needs;
