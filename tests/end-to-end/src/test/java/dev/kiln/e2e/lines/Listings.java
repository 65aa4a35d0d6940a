package dev.kiln.e2e.lines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.SafeFiles;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles to a cubin or an hsaco in a folder, and reads it with the vendor's disassembler or LLVM's tools. */
public record Listings(Path folder, String chip, CompileOptions options) {
    private static final Pattern NVIDIA_LINE = Pattern.compile("//## File \"([^\"]*)\", line (\\d+).*");
    private static final Pattern NVIDIA_INSTRUCTION = Pattern.compile("/\\*\\p{XDigit}{4,}\\*/\\s*(.*)");
    private static final Pattern AMD_INSTRUCTION = Pattern.compile("(.*?)\\s*// (\\p{XDigit}{12}):.*");

    /** The stack has the {@code path:line} of the instruction, and then those of the calls that it is inlined at. */
    record Instruction(String text, List<String> stack) {}

    public static Listings of(Path folder, String chip, CompileOptions options) {
        CompileOptions binary = options.withFormat(Format.BINARY);
        return new Listings(folder, chip, chip.startsWith("sm_") ? binary.withToolkit(Needs.cudaToolkit()) : binary);
    }

    /** Requires that line information leaves the instructions and the warnings alone, and survives Kiln's passes. */
    public void assertSameCode(KernelModule module) {
        Path optimized = folder.resolve("optimized.ll");
        GpuObject plain = compile(module, options.withLineInfo(false));
        GpuObject located = compile(
                module,
                options.withLineInfo(true)
                        .withStageListener(
                                Stage.OPTIMIZED,
                                (_, _, ir) -> SafeFiles.write(optimized, ir.getBytes(StandardCharsets.UTF_8))));
        List<Instruction> instructions = read(located);
        assertThat(instructions).anyMatch(instruction -> !instruction.stack.isEmpty());
        assertThat(instructions.stream().map(Instruction::text))
                .containsExactlyElementsOf(
                        read(plain).stream().map(Instruction::text).toList());
        assertThat(located.warnings()).isEqualTo(plain.warnings());
        assertThat(Run.of(Needs.tool("llvm-as-22"), "--disable-output", optimized)
                        .err())
                .isEmpty();
    }

    /** Returns the stacks of the instructions that a pattern finds. */
    List<List<String>> stacks(KernelModule module, String pattern) {
        return read(compile(module, options)).stream()
                .filter(instruction ->
                        Pattern.compile(pattern).matcher(instruction.text).find())
                .map(Instruction::stack)
                .distinct()
                .toList();
    }

    private GpuObject compile(KernelModule module, CompileOptions with) {
        return Kiln.compiler()
                .compile(module, TargetAttribute.parse(chip), with)
                .objects()
                .getFirst();
    }

    private List<Instruction> read(GpuObject object) {
        Path file = folder.resolve("code");
        SafeFiles.write(file, object.bytes());
        return chip.startsWith("sm_") ? readCubin(file) : readHsaco(file);
    }

    private static List<Instruction> readCubin(Path file) {
        List<Instruction> instructions = new ArrayList<>();
        List<String> stack = List.of();
        List<String> next = new ArrayList<>();
        String listing = Run.of(Needs.tool("nvdisasm"), "--print-code", "--print-line-info-inline", file)
                .output();
        for (String line : listing.lines().map(String::strip).toList()) {
            Matcher place = NVIDIA_LINE.matcher(line);
            Matcher instruction = NVIDIA_INSTRUCTION.matcher(line);
            if (place.matches()) {
                next.add(place.group(1) + ":" + place.group(2));
            } else if (instruction.matches()) {
                stack = next.isEmpty() ? stack : List.copyOf(next);
                next.clear();
                // Line information has labels of its own, which shift the others' numbers.
                instructions.add(new Instruction(instruction.group(1).replaceAll("\\.L_x_\\d+", ""), stack));
            }
        }
        return instructions;
    }

    private static List<Instruction> readHsaco(Path file) {
        List<Matcher> found = Run.of(Needs.tool("llvm-objdump-22"), "-d", file)
                .output()
                .lines()
                .map(line -> AMD_INSTRUCTION.matcher(line.strip()))
                .filter(Matcher::matches)
                .toList();
        List<Object> command =
                new ArrayList<>(List.of(Needs.tool("llvm-symbolizer-22"), "--functions=none", "-e", file));
        found.forEach(instruction -> command.add("0x" + instruction.group(2)));
        String[] stacks = Run.of(command.toArray()).output().split("\n\n", -1);
        List<Instruction> instructions = new ArrayList<>();
        for (Matcher instruction : found) {
            List<String> stack = stacks[instructions.size()]
                    .lines()
                    .map(place -> place.substring(0, place.lastIndexOf(':')))
                    .filter(place -> !place.endsWith(":0"))
                    .toList();
            instructions.add(new Instruction(instruction.group(1), stack));
        }
        return instructions;
    }
}
