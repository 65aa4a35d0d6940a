/** What every algorithm asks before it queues work: which form suits the device, and where scratch memory comes from. */
package dev.kiln.parallel.plan;
