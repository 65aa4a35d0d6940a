/** What the translator knows at each point of a function, and how that merges where paths join. */
package dev.kiln.frontend.java.state;
