package dev.kiln.frontend.java.ir;

import java.util.ArrayList;
import java.util.List;

/** Instructions that a {@link Builder} has written under one label. */
public final class BasicBlock {
    public final Label label;
    public final List<Instruction> instructions = new ArrayList<>();

    BasicBlock(Label label) {
        this.label = label;
    }
}
