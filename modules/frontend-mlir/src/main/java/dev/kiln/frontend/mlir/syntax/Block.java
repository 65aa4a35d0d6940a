package dev.kiln.frontend.mlir.syntax;

import java.util.List;

/** A basic block, whose lists may be changed. An entry block with no arguments may have the label "". */
public record Block(String label, List<Value> arguments, List<Operation> operations) {}
