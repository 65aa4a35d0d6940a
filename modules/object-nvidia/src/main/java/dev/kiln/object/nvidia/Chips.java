package dev.kiln.object.nvidia;

import java.util.List;

/** The chips that Kiln generates code for: those of CUDA 12 and 13 from Maxwell on. */
public final class Chips {
    /** The oldest chip that every current toolkit supports. */
    public static final String DEFAULT = "sm_75";

    private static final List<String> ALL = List.of(
            "sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62", "sm_70", "sm_72", "sm_75", "sm_80", "sm_86", "sm_87",
            "sm_88", "sm_89", "sm_90", "sm_90a", "sm_100", "sm_100a", "sm_100f", "sm_101", "sm_101a", "sm_101f",
            "sm_103", "sm_103a", "sm_103f", "sm_110", "sm_110a", "sm_110f", "sm_120", "sm_120a", "sm_120f", "sm_121",
            "sm_121a", "sm_121f");

    private Chips() {}

    /** Returns the chips, oldest first. */
    public static List<String> all() {
        return ALL;
    }

    /**
     * Returns the newest portable chip whose code runs on a device. For a device that is not listed, it
     * may be only the PTX that runs. For one older than every chip, the oldest.
     */
    public static String bestFor(int capability) {
        String best = ALL.getFirst();
        for (String chip : ALL) {
            Architecture architecture = Architecture.parse(chip).orElseThrow();
            int number = architecture.number();
            boolean serves = Architecture.isTegra(number) ? number == capability : number <= capability;
            if (serves && architecture.suffix().isEmpty()) {
                best = chip;
            }
        }
        return best;
    }

    /** Returns the capability that LLVM 20 and its clang compile for in place of this one: the nearest that they know. */
    public static int nearestInLlvm(int capability) {
        return switch (capability) {
            case 88 -> 87;
            case 103 -> 100;
            case 110 -> 101;
            case 121 -> 120;
            default -> capability;
        };
    }

    /** Returns the first PTX version that knows an architecture, as {@link PtxVersions} writes versions. */
    public static int firstPtxVersion(Architecture chip) {
        int plain = switch (chip.number()) {
            case 50 -> 40;
            case 52 -> 41;
            case 53 -> 42;
            case 60, 61, 62 -> 50;
            case 70 -> 60;
            case 72 -> 61;
            case 75 -> 63;
            case 80 -> 70;
            case 86 -> 71;
            case 87 -> 74;
            case 89 -> 78;
            case 90 -> chip.suffix().isEmpty() ? 78 : 80;
            case 100, 101 -> 86;
            case 120 -> 87;
            case 103, 121 -> 88;
            default -> chip.number() < 50 ? 31 : 90;
        };
        return chip.suffix().equals("f") ? Math.max(plain, 88) : plain;
    }

    /** Returns the toolkits that assemble for an architecture, in words: "CUDA 11.8 or later". */
    public static String toolkitsFor(Architecture chip) {
        String first = "CUDA " + PtxVersions.firstCuda(firstPtxVersion(chip));
        if (chip.number() < 50) {
            return "CUDA 11.8 or earlier";
        }
        return chip.number() < 75 || chip.number() == 101 ? first + " to 12.9" : first + " or later";
    }
}
