/** Replays what a capture recorded: through the driver's own graph, or else step by step. */
package dev.kiln.runtime.graph;
