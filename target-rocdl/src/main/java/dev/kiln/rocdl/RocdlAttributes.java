package dev.kiln.rocdl;

import dev.kiln.object.amd.Chip;
import dev.kiln.object.amd.TargetId;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The target's keys and flags. It reduces Kiln's, MLIR's and LLVM's spellings to one, and leaves out defaults. */
final class RocdlAttributes {
    static final String ABI = "abi";
    static final String WAVE64 = "wave64";
    static final String DAZ = "daz";
    static final String FINITE_ONLY = "finite-only";
    static final String UNSAFE_MATH = "unsafe-math";
    static final String CORRECT_SQRT = "correct-sqrt";
    static final String UNTESTED_TILES = "untested-tiles";

    private static final String NO_WAVE64 = "no-wave64";
    private static final String UNSAFE_SQRT = "unsafe-sqrt";
    private static final String DEFAULT_CHIP = "gfx900";

    /** LLVM's features that are a choice. The rest say what a chip has, and claiming more gives code that faults. */
    private static final List<String> FEATURES = List.of(
            "cumode",
            "enable-flat-scratch",
            "load-store-opt",
            "precise-memory",
            "promote-alloca",
            "sramecc",
            "tgsplit",
            "unaligned-access-mode",
            "wavefrontsize32",
            "wavefrontsize64",
            "xnack");

    private RocdlAttributes() {}

    static List<TargetOption> options() {
        return List.of(
                TargetOption.key(
                        ABI, "the code object version; 500, or 600 for a generic target", "500", "600", "5", "6"),
                TargetOption.key(TargetAttribute.TRIPLE, "the LLVM triple", TargetId.TRIPLE),
                TargetOption.list(TargetAttribute.FEATURES, "an LLVM feature, such as +cumode"),
                TargetOption.flag(WAVE64, "waves of 64 lanes; gfx9 has no others, and later chips default to 32"),
                TargetOption.flag(NO_WAVE64, "MLIR's spelling of wave64=false"),
                TargetOption.flag(DAZ, "flush f32 subnormals to zero"),
                TargetOption.flag(FINITE_ONLY, "assume that no value is NaN or infinite"),
                TargetOption.flag(UNSAFE_MATH, "fuse, reorder and approximate floating-point operations"),
                TargetOption.flag(CORRECT_SQRT, "round f32 square roots correctly; on by default"),
                TargetOption.flag(UNSAFE_SQRT, "MLIR's spelling of correct-sqrt=false"),
                TargetOption.flag(
                        UNTESTED_TILES, "on gfx90a, multiply bf16 and i8 tiles with MFMA, which has never been run"),
                TargetOption.flag(
                        TargetAttribute.FAST, "daz, finite-only, unsafe-math and correct-sqrt=false together"));
    }

    static TargetAttribute normalize(TargetAttribute given) {
        SortedMap<String, Boolean> features = features(given);
        TargetId id = targetId(given, features);
        Chip chip = id.chip();
        boolean wave64 = wave64(given, features, chip);
        List<String> otherFeatures = new ArrayList<>();
        for (var feature : features.entrySet()) {
            otherFeatures.add((feature.getValue() ? "+" : "-") + feature.getKey());
        }
        boolean looseSqrt =
                given.flag(UNSAFE_SQRT) || given.value(CORRECT_SQRT).orElse("").equals("false");
        TargetAttribute result = given.withChip(id.toString())
                .with(TargetAttribute.TRIPLE, List.of())
                .with(TargetAttribute.FEATURES, otherFeatures)
                .with(ABI, onlyIf(asksForVersion6(given, chip) && !chip.isGeneric(), "600"))
                .with(WAVE64, onlyIf(wave64 && chip.hasWave32(), "true"))
                .with(NO_WAVE64, List.of())
                .with(CORRECT_SQRT, onlyIf(looseSqrt, "false"))
                .with(UNSAFE_SQRT, List.of());
        for (String flag : List.of(TargetAttribute.FAST, DAZ, FINITE_ONLY, UNSAFE_MATH, UNTESTED_TILES)) {
            result = result.with(flag, onlyIf(given.flag(flag), "true"));
        }
        return result;
    }

    private static List<String> onlyIf(boolean wanted, String value) {
        return wanted ? List.of(value) : List.of();
    }

    /** As in LLVM, the last mention of a feature wins. */
    private static SortedMap<String, Boolean> features(TargetAttribute given) {
        SortedMap<String, Boolean> features = new TreeMap<>();
        for (String list : given.values(TargetAttribute.FEATURES)) {
            for (String item : list.split(",", -1)) {
                String feature = item.strip().toLowerCase(Locale.ROOT);
                boolean signed = feature.startsWith("+") || feature.startsWith("-");
                String name = signed ? feature.substring(1) : feature;
                if (signed && FEATURES.contains(name)) {
                    features.put(name, feature.startsWith("+"));
                } else if (!feature.isEmpty()) {
                    throw new InvalidTargetException("unknown feature '" + item + "' in target '" + given + "'."
                            + (signed ? Suggestions.didYouMean(name, FEATURES) : "")
                            + " Write + or - and one of: " + String.join(", ", FEATURES));
                }
            }
        }
        return features;
    }

    /** Moves the features that belong in a target id there. */
    private static TargetId targetId(TargetAttribute given, SortedMap<String, Boolean> features) {
        TargetId id = TargetId.parse(given.chip().isEmpty() ? DEFAULT_CHIP : given.chip());
        SortedMap<String, Boolean> stated = new TreeMap<>(id.features());
        for (String name : List.of("sramecc", "xnack")) {
            Boolean on = agreed(given, name, stated.get(name), features.remove(name));
            if (on != null) {
                stated.put(name, on);
            }
        }
        return new TargetId(id.processor(), stated);
    }

    /** Takes the wave size out of the features, so that one setting is left. */
    private static boolean wave64(TargetAttribute given, SortedMap<String, Boolean> features, Chip chip) {
        Boolean wanted = null;
        // MLIR's rule: wave64 beats no_wave64.
        if (given.value(WAVE64).isPresent()) {
            wanted = given.flag(WAVE64);
        } else if (given.flag(NO_WAVE64)) {
            wanted = false;
        }
        Boolean narrow = features.remove("wavefrontsize32");
        wanted = agreed(given, "the wave size", wanted, features.remove("wavefrontsize64"));
        wanted = agreed(given, "the wave size", wanted, narrow == null ? null : !narrow);
        if (Boolean.FALSE.equals(wanted) && !chip.hasWave32()) {
            throw new InvalidTargetException(chip.name() + " has only waves of 64 lanes, and target '" + given
                    + "' asks for 32. Leave the wave size out, or choose a gfx10 or later chip");
        }
        return Boolean.TRUE.equals(wanted);
    }

    private static @Nullable Boolean agreed(
            TargetAttribute given, String what, @Nullable Boolean first, @Nullable Boolean second) {
        if (first != null && second != null && !first.equals(second)) {
            throw new InvalidTargetException("target '" + given + "' sets " + what + " both ways. Keep one");
        }
        return first != null ? first : second;
    }

    private static boolean asksForVersion6(TargetAttribute given, Chip chip) {
        String abi = given.value(ABI).orElse("");
        if (chip.isGeneric() && abi.startsWith("5")) {
            throw new InvalidTargetException(
                    chip.name() + " is a generic target, which needs code object version 6. Leave out abi=" + abi);
        }
        return abi.startsWith("6");
    }
}
