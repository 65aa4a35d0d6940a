package dev.kiln.nvptx;

import dev.kiln.nvptx.tools.PtxasArguments;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.object.nvidia.PtxVersions;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.tool.Suggestions;
import java.util.List;

/** The keys of an {@code nvptx} target attribute, and its one spelling. */
final class NvptxAttributes {
    static final String TRIPLE = "nvptx64-nvidia-cuda";
    static final String FTZ = Architecture.FTZ;

    private static final String PTX_FEATURE = "+ptx";

    private NvptxAttributes() {}

    static List<TargetOption> options() {
        return List.of(
                TargetOption.flag(
                        TargetAttribute.FAST, "fuse, and approximate float division, square root and math functions"),
                TargetOption.flag(FTZ, "flush subnormal floats to zero"),
                TargetOption.list(TargetAttribute.FEATURES, "the least PTX version, such as +ptx80"),
                TargetOption.key(TargetAttribute.TRIPLE, "the LLVM triple, " + TRIPLE),
                TargetOption.list(CudaToolkits.PTXAS_OPTIONS, "an argument for the assembler"),
                TargetOption.flag(PtxasArguments.DIAGNOSTICS, "report the assembler's statistics as a warning"));
    }

    static TargetAttribute normalize(TargetAttribute attribute) {
        checkTriple(attribute.value(TargetAttribute.TRIPLE).orElse(TRIPLE));
        TargetAttribute normal =
                attribute.withChip(knownChip(attribute.chip())).with(TargetAttribute.TRIPLE, List.of());
        for (String flag : List.of(TargetAttribute.FAST, FTZ, PtxasArguments.DIAGNOSTICS)) {
            normal = normal.with(flag, attribute.flag(flag) ? List.of("true") : List.of());
        }
        return withPtxVersion(normal, ptxVersion(normal));
    }

    static Architecture chip(TargetAttribute attribute) {
        return Architecture.parse(attribute.chip()).orElseThrow();
    }

    /** Returns the least PTX version that the chip and the features allow. MLIR's default, +ptx60, is thus raised. */
    static int ptxVersion(TargetAttribute attribute) {
        int version = Chips.firstPtxVersion(chip(attribute));
        for (String list : attribute.values(TargetAttribute.FEATURES)) {
            for (String feature : list.split(",", -1)) {
                version = Math.max(version, versionOf(feature.strip(), attribute.chip()));
            }
        }
        return version;
    }

    private static TargetAttribute withPtxVersion(TargetAttribute attribute, int version) {
        boolean implied = version <= Chips.firstPtxVersion(chip(attribute));
        return attribute.with(TargetAttribute.FEATURES, implied ? List.of() : List.of(PTX_FEATURE + version));
    }

    private static int versionOf(String feature, String chip) {
        // clang lists the chip among the features.
        if (feature.isEmpty() || feature.equals("+" + chip)) {
            return 0;
        }
        if (feature.startsWith(PTX_FEATURE) && feature.length() == PTX_FEATURE.length() + 2) {
            int major = Character.digit(feature.charAt(PTX_FEATURE.length()), 10);
            int minor = Character.digit(feature.charAt(PTX_FEATURE.length() + 1), 10);
            if (minor >= 0 && PtxVersions.exists(major * 10 + minor)) {
                return major * 10 + minor;
            }
        }
        throw new InvalidTargetException("unknown feature '" + feature + "' for nvptx:" + chip
                + ". The features are PTX versions, such as +ptx63, +ptx78 and +ptx87");
    }

    private static void checkTriple(String triple) {
        if (!(triple + "-").startsWith("nvptx64-") || triple.endsWith("-nvcl")) {
            throw new InvalidTargetException(
                    "target nvptx cannot compile for the triple '" + triple + "'. Use " + TRIPLE + ", or leave it out");
        }
    }

    private static String knownChip(String written) {
        Architecture parsed =
                Architecture.parse(written.isEmpty() ? Chips.DEFAULT : written).orElse(null);
        if (parsed != null && Chips.all().contains(parsed.toString())) {
            return parsed.toString();
        }
        String hint = parsed != null && parsed.number() > 50
                ? " For a GPU of that kind, a fatbin for " + Chips.bestFor(parsed.number()) + " will do."
                : Suggestions.didYouMean(written, Chips.all());
        throw new InvalidTargetException("unknown chip '" + written + "' for target nvptx." + hint + " The chips are: "
                + String.join(", ", Chips.all()));
    }
}
