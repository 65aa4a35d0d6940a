package dev.kiln.nvptx.tools;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.object.nvidia.PtxVersions;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Assembler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Finds out why an assembler failed by giving it an empty kernel. That works alike for a program, a library and a driver,
 * whose messages differ from release to release.
 */
final class AssemblerProbe {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    /** What an assembler is too old or too new to know. */
    enum Gap {
        NONE,
        CHIP,
        VERSION,
        /** It assembles nothing, for any chip. */
        EVERYTHING
    }

    private final Assembler assembler;
    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final Architecture chip;

    AssemblerProbe(Assembler assembler, TargetAttribute attribute, CompileOptions options) {
        this.assembler = assembler;
        this.attribute = attribute;
        this.options = options;
        chip = Architecture.parse(attribute.chip()).orElseThrow();
    }

    /** Returns what the assembler lacks for PTX of a version. */
    Gap gap(int version) {
        int first = Chips.firstPtxVersion(chip);
        Architecture common = Architecture.parse(Chips.DEFAULT).orElseThrow();
        if (knows(chip, Math.max(version, first))) {
            return Gap.NONE;
        }
        if (!knows(common, Chips.firstPtxVersion(common))) {
            return Gap.EVERYTHING;
        }
        return version > first && knows(chip, first) ? Gap.VERSION : Gap.CHIP;
    }

    /** Returns the code under the lowest later version with which it assembles, if there is one. */
    Optional<Ptx> withSufficientVersion(Ptx ptx) {
        int[] later = IntStream.rangeClosed(ptx.version() + 1, PtxVersions.HIGHEST)
                .filter(PtxVersions::exists)
                .toArray();
        int known = firstMatch(later, later.length, version -> !knows(chip, version));
        IntPredicate suffices = version -> assembles(ptx.withVersion(version).bytes(), attribute, options);
        return known > 0 && suffices.test(later[known - 1])
                ? Optional.of(ptx.withVersion(later[firstMatch(later, known - 1, suffices)]))
                : Optional.empty();
    }

    /** Bisects the first {@code end} versions for a test that stays true once it is true. Returns {@code end} for none. */
    private static int firstMatch(int[] versions, int end, IntPredicate test) {
        int low = 0;
        int high = end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(versions[middle])) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private boolean knows(Architecture target, int version) {
        String empty = ".version " + PtxVersions.text(version) + "\n.target " + target
                + "\n.address_size 64\n.visible .entry probe() { ret; }\n";
        Duration limit =
                options.timeout().filter(own -> own.compareTo(LIMIT) < 0).orElse(LIMIT);
        return assembles(
                empty.getBytes(US_ASCII),
                TargetAttribute.of(Architecture.TARGET, target.toString()),
                options.withToolOptions(List.of()).withTimeout(limit));
    }

    private boolean assembles(byte[] ptx, TargetAttribute target, CompileOptions settings) {
        try {
            var _ = assembler.assemble(ptx, target, settings);
            return true;
        } catch (CompileException refused) {
            return false;
        }
    }
}
