/** Streams, and the order of their work: who last used a resource, which stream waits for which, and whose faults it shares. */
package dev.kiln.runtime.order;
