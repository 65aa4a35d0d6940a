package dev.kiln.cli;

/** A command, once its options are parsed. */
interface Action {
    /** Returns the exit status. */
    int run(Terminal terminal);
}
