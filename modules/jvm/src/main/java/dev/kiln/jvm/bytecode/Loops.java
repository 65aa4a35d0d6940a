package dev.kiln.jvm.bytecode;

import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The loops of a method, as ranges of its instructions. Compilers keep the order of the source, so a loop runs from the
 * target of a backward jump at least to the last such jump.
 */
public final class Loops {
    public final List<Instruction> instructions = new ArrayList<>();

    private final Map<Label, Integer> places = new HashMap<>();

    /** By a loop's first instruction, its last backward jump. */
    private final NavigableMap<Integer, Integer> backJumps = new TreeMap<>();

    /** By a loop's first instruction, its last. */
    private final NavigableMap<Integer, Integer> ends = new TreeMap<>();

    public Loops(CodeModel code) {
        for (CodeElement element : code) {
            if (element instanceof LabelTarget target) {
                places.put(target.label(), instructions.size());
            } else if (element instanceof Instruction instruction) {
                instructions.add(instruction);
            }
        }
        for (int i = 0; i < instructions.size(); i++) {
            for (int target : targets(i)) {
                if (target <= i) {
                    backJumps.put(target, i);
                }
            }
        }
        backJumps.descendingMap().forEach((head, jump) -> {
            int end = endInSource(head, jump);
            // The exit of an inner loop may be what starts the next round.
            for (var inner : ends.entrySet()) {
                end = inner.getKey() <= end ? Math.max(end, inner.getValue()) : end;
            }
            ends.put(head, end);
        });
    }

    /** Returns the first instruction of each loop around one, the outermost first. */
    public List<Integer> around(int instruction) {
        List<Integer> heads = new ArrayList<>();
        ends.headMap(instruction, true).forEach((head, end) -> {
            if (end >= instruction) {
                heads.add(head);
            }
        });
        return heads;
    }

    public boolean startsAt(int instruction) {
        return ends.containsKey(instruction);
    }

    public int deepest() {
        return ends.keySet().stream()
                .mapToInt(head -> around(head).size())
                .max()
                .orElse(0);
    }

    /** Returns whether a loop starts here that changes nothing itself, so that only another thread can end it. */
    public boolean waitsAt(int head) {
        return startsAt(head)
                && instructions.subList(head, backJumps.getOrDefault(head, head)).stream()
                        .noneMatch(Loops::hasEffect);
    }

    private static boolean hasEffect(Instruction instruction) {
        return switch (instruction) {
            case StoreInstruction _, IncrementInstruction _, ArrayStoreInstruction _, InvokeDynamicInstruction _ ->
                true;
            case FieldInstruction field -> field.opcode() == Opcode.PUTFIELD || field.opcode() == Opcode.PUTSTATIC;
            case InvokeInstruction call ->
                !Calls.isPlain(call) || call.typeSymbol().returnType().equals(CD_void);
            default -> false;
        };
    }

    /** Returns where an instruction may jump. */
    public List<Integer> targets(int instruction) {
        List<Label> labels = switch (instructions.get(instruction)) {
            case BranchInstruction branch -> List.of(branch.target());
            case TableSwitchInstruction table -> cases(table.defaultTarget(), table.cases());
            case LookupSwitchInstruction lookup -> cases(lookup.defaultTarget(), lookup.cases());
            default -> List.of();
        };
        return labels.isEmpty()
                ? List.of()
                : labels.stream()
                        .map(label -> Objects.requireNonNull(places.get(label)))
                        .toList();
    }

    private static List<Label> cases(Label otherwise, List<SwitchCase> cases) {
        return Stream.concat(Stream.of(otherwise), cases.stream().map(SwitchCase::target))
                .toList();
    }

    /**
     * A body that ends in {@code if (found) { ...; break; }} goes on after its last backward jump. The loop's condition
     * then shows its end, or failing that the {@code break}, which is a jump to the next instruction.
     */
    private int endInSource(int head, int jump) {
        int exit = exitOfCondition(head, jump);
        int end = exit < 0 ? jump : exit > jump ? exit - 1 : backJumps.getOrDefault(exit, jump);
        if (end <= jump && mayLackCondition(head)) {
            end = finalBreak(head, jump);
        }
        // What can be reached without entering the loop is not in it, though an exit may jump past that.
        for (int i = 0; i < head && end > jump; i++) {
            for (int target : targets(i)) {
                end = target > jump ? Math.min(end, target - 1) : end;
            }
        }
        return Math.max(end, jump);
    }

    /** A {@code break} is a {@code goto}, so a conditional jump out of a loop belongs to its condition. */
    private int exitOfCondition(int head, int jump) {
        return IntStream.range(head, jump)
                .map(this::targetIfConditional)
                .filter(target -> target >= 0 && (target < head || target > jump))
                .findFirst()
                .orElse(-1);
    }

    /** In {@code while (true) { if (busy) continue; ... }} the test looks like a condition. */
    private boolean mayLackCondition(int head) {
        int jump = backJumps.getOrDefault(head, head);
        return exitOfCondition(head, jump) < 0
                || (jump > head && targets(jump - 1).equals(List.of(jump + 1)));
    }

    private int finalBreak(int head, int jump) {
        for (int i = jump + 1; i < instructions.size(); i++) {
            List<Integer> targets = targets(i);
            if (instructions.get(i).opcode() == Opcode.GOTO && targets.getFirst() == i + 1) {
                int after = i + 1;
                return IntStream.range(0, i).anyMatch(earlier -> mayEndAt(after, earlier, head)) ? jump : i;
            }
            if ((targets.size() == 1 && targets.getFirst() <= jump) || isOpenLoop(i)) {
                break;
            }
        }
        return jump;
    }

    /** Returns whether an instruction starts something else that a jump to the next instruction could end. */
    private boolean mayEndAt(int place, int instruction, int head) {
        Opcode opcode = instructions.get(instruction).opcode();
        return opcode == Opcode.TABLESWITCH
                || opcode == Opcode.LOOKUPSWITCH
                || targetIfConditional(instruction) == place
                || (instruction < head && isOpenLoop(instruction));
    }

    private boolean isOpenLoop(int instruction) {
        return backJumps.containsKey(instruction) && mayLackCondition(instruction);
    }

    private int targetIfConditional(int instruction) {
        return instructions.get(instruction) instanceof BranchInstruction branch
                        && !branch.opcode().name().startsWith("GOTO")
                ? targets(instruction).getFirst()
                : -1;
    }
}
