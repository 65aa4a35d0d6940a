package dev.kiln.object.nvidia;

import java.util.Optional;

/**
 * An architecture such as {@code sm_90a}. A compute capability is written as its number: 90 for 9.0.
 *
 * @param suffix "" for portable code, "f" for code tied to a family, "a" for code tied to one capability
 */
public record Architecture(int number, String suffix) {
    /** The name of the target that makes code for these. */
    public static final String TARGET = "nvptx";

    /** That target's flag for flushing subnormal floats to zero. */
    public static final String FTZ = "ftz";

    private static final int THOR_BEFORE_CUDA_13 = 101;
    private static final int THOR = 110;

    /** Reads {@code sm_NN} or {@code compute_NN}, with or without a suffix. */
    public static Optional<Architecture> parse(String chip) {
        if (!chip.startsWith("sm_") && !chip.startsWith("compute_")) {
            return Optional.empty();
        }
        int start = chip.indexOf('_') + 1;
        int end = chip.endsWith("a") || chip.endsWith("f") ? chip.length() - 1 : chip.length();
        if (end - start < 2 || end - start > 3 || chip.charAt(start) == '0') {
            return Optional.empty();
        }
        for (int i = start; i < end; i++) {
            if (chip.charAt(i) < '0' || chip.charAt(i) > '9') {
                return Optional.empty();
            }
        }
        return Optional.of(new Architecture(Integer.parseInt(chip, start, end, 10), chip.substring(end)));
    }

    /** Returns whether a cubin for this architecture runs on a device. */
    public boolean cubinRunsOn(int capability) {
        // Binaries do not carry over between Tegra parts and the others.
        if (suffix.equals("a") || isTegra(number) || isTegra(capability)) {
            return number == capability;
        }
        return inFamily(capability);
    }

    /** Returns whether PTX for this architecture can be compiled for a device. */
    public boolean ptxRunsOn(int capability) {
        return switch (suffix) {
            case "a" -> number == capability;
            case "f" -> inFamily(capability);
            default -> number <= capability;
        };
    }

    /** Returns whether an assembler can turn PTX for this architecture into a cubin for another. */
    public boolean assemblesFor(Architecture chip) {
        return ptxRunsOn(chip.number) && (!suffix.equals("a") || chip.suffix.equals("a"));
    }

    /** Returns the name with no prefix, such as {@code 90a}, which is how fatbin tools take it. */
    public String shortName() {
        return number + suffix;
    }

    private boolean inFamily(int capability) {
        return family(number) == family(capability) && number <= capability;
    }

    /** A family is a major version, but Thor was a family of its own before it was renumbered. */
    private static int family(int capability) {
        return (capability == THOR_BEFORE_CUDA_13 ? THOR : capability) / 10;
    }

    static boolean isTegra(int capability) {
        return switch (capability) {
            case 32, 53, 62, 72, 87, THOR_BEFORE_CUDA_13, THOR -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return "sm_" + shortName();
    }
}
