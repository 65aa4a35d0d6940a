package dev.kiln.target.spi;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.TargetAttribute;

/** Turns one target's assembly text into machine code. Safe for many threads at once. */
public interface Assembler {
    /** Returns the name that {@link CompileOptions#withAssembler} takes, in lower case. */
    String id();

    /** Returns the {@link Target#id()} that it serves. */
    String targetId();

    /** Returns whether it can work here: where it is, or why not and how to get it. This may load a library. */
    Finding locate(CompileOptions options);

    /** Returns text that changes with the tool's version. It loads and runs nothing. */
    String fingerprint(CompileOptions options);

    /**
     * Assembles text, which has no final NUL, to {@link dev.kiln.target.Format#BINARY}. The tool's log becomes warnings.
     *
     * @throws dev.kiln.target.CompileException with the tool's log, if it fails
     */
    Serialized assemble(byte[] assembly, TargetAttribute attribute, CompileOptions options);
}
