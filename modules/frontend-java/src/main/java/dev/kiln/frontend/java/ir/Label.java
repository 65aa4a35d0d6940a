package dev.kiln.frontend.java.ir;

/** The name of a basic block, which need not have been built yet. */
public record Label(String name) {}
