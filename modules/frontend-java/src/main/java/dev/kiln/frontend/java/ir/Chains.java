package dev.kiln.frontend.java.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Joins each block to the one before it, where that is its only way in. LLVM pays for every block in every pass. The order
 * of the blocks still shows where loops end, since a loop's last block branches back and so is joined to no later one.
 */
final class Chains {
    private Chains() {}

    static List<BasicBlock> join(List<BasicBlock> blocks) {
        Set<Label> entered = new HashSet<>();
        Set<Label> kept = new HashSet<>();
        for (BasicBlock block : blocks) {
            for (Instruction instruction : block.instructions) {
                if (instruction.form() == Instruction.Form.PHI) {
                    kept.add(block.label);
                    kept.addAll(instruction.labels());
                } else {
                    for (Label target : instruction.labels()) {
                        if (!entered.add(target)) {
                            kept.add(target);
                        }
                    }
                }
            }
        }
        List<BasicBlock> joined = new ArrayList<>();
        for (BasicBlock block : blocks) {
            if (joined.isEmpty() || kept.contains(block.label) || !jumpsTo(joined.getLast(), block.label)) {
                joined.add(new BasicBlock(block.label));
            } else {
                joined.getLast().instructions.removeLast();
            }
            joined.getLast().instructions.addAll(block.instructions);
        }
        return joined;
    }

    private static boolean jumpsTo(BasicBlock block, Label target) {
        Instruction last = block.instructions.getLast();
        return last.form() == Instruction.Form.JUMP && last.labels().getFirst().equals(target);
    }
}
