package dev.kiln.object.amd;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A processor, or a generic target, that Kiln's LLVM compiles for.
 *
 * @param elfCode the low byte of a code object's {@code e_flags}
 * @param features those that a target id may state, in the order that HIP reads them
 */
public record Chip(String name, int elfCode, List<String> features) {
    static final String SRAMECC = "sramecc";
    static final String XNACK = "xnack";

    private static final String GENERIC = "-generic";
    private static final List<Chip> ALL = table();

    private static List<Chip> table() {
        List<String> none = List.of();
        List<String> xnack = List.of(XNACK);
        List<String> both = List.of(SRAMECC, XNACK);
        return List.of(
                new Chip("gfx900", 0x2c, xnack),
                new Chip("gfx902", 0x2d, xnack),
                new Chip("gfx904", 0x2e, xnack),
                new Chip("gfx906", 0x2f, both),
                new Chip("gfx908", 0x30, both),
                new Chip("gfx909", 0x31, xnack),
                new Chip("gfx90a", 0x3f, both),
                new Chip("gfx90c", 0x32, xnack),
                new Chip("gfx940", 0x40, both),
                new Chip("gfx941", 0x4b, both),
                new Chip("gfx942", 0x4c, both),
                new Chip("gfx950", 0x4f, both),
                new Chip("gfx1010", 0x33, xnack),
                new Chip("gfx1011", 0x34, xnack),
                new Chip("gfx1012", 0x35, xnack),
                new Chip("gfx1013", 0x42, xnack),
                new Chip("gfx1030", 0x36, none),
                new Chip("gfx1031", 0x37, none),
                new Chip("gfx1032", 0x38, none),
                new Chip("gfx1033", 0x39, none),
                new Chip("gfx1034", 0x3e, none),
                new Chip("gfx1035", 0x3d, none),
                new Chip("gfx1036", 0x45, none),
                new Chip("gfx1100", 0x41, none),
                new Chip("gfx1101", 0x46, none),
                new Chip("gfx1102", 0x47, none),
                new Chip("gfx1103", 0x44, none),
                new Chip("gfx1150", 0x43, none),
                new Chip("gfx1151", 0x4a, none),
                new Chip("gfx1152", 0x55, none),
                new Chip("gfx1153", 0x58, none),
                new Chip("gfx1200", 0x48, none),
                new Chip("gfx1201", 0x4e, none),
                new Chip("gfx9-generic", 0x51, xnack),
                new Chip("gfx9-4-generic", 0x5f, both),
                new Chip("gfx10-1-generic", 0x52, xnack),
                new Chip("gfx10-3-generic", 0x53, none),
                new Chip("gfx11-generic", 0x54, none),
                new Chip("gfx12-generic", 0x59, none));
    }

    /** Returns every name, oldest chip first and generic targets last. */
    public static List<String> names() {
        List<String> names = new ArrayList<>();
        for (Chip chip : ALL) {
            names.add(chip.name);
        }
        return List.copyOf(names);
    }

    /** Returns the chip with this name, which has no features after it. */
    public static Optional<Chip> named(String name) {
        for (Chip chip : ALL) {
            if (chip.name.equals(name)) {
                return Optional.of(chip);
            }
        }
        return Optional.empty();
    }

    static Optional<Chip> withElfCode(int code) {
        for (Chip chip : ALL) {
            if (chip.elfCode == code) {
                return Optional.of(chip);
            }
        }
        return Optional.empty();
    }

    /** Returns the generic target whose code a processor runs. The processor may be newer than Kiln's LLVM. */
    static Optional<String> genericFor(String processor) {
        return Optional.ofNullable(
                switch (processor) {
                    case "gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c" -> "gfx9-generic";
                    case "gfx942", "gfx950" -> "gfx9-4-generic";
                    case "gfx1010", "gfx1011", "gfx1012", "gfx1013" -> "gfx10-1-generic";
                    case "gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036" ->
                        "gfx10-3-generic";
                    case "gfx1100", "gfx1101", "gfx1102", "gfx1103" -> "gfx11-generic";
                    case "gfx1150", "gfx1151", "gfx1152", "gfx1153", "gfx1154" -> "gfx11-generic";
                    case "gfx1200", "gfx1201" -> "gfx12-generic";
                    default -> null;
                });
    }

    /** Returns whether this stands for a family of processors. That needs code object version 6. */
    public boolean isGeneric() {
        return name.endsWith(GENERIC);
    }

    /** Returns whether a wave may have 32 lanes, as it does by default from gfx10 on. Every chip has waves of 64. */
    public boolean hasWave32() {
        return !name.startsWith("gfx9");
    }

    /** Returns the device libraries' number for this chip: 1000 * major + 100 * minor + stepping. */
    public int isaVersion() {
        if (isGeneric()) {
            return switch (name) {
                case "gfx9-generic" -> 9000;
                case "gfx9-4-generic" -> 9402;
                case "gfx10-1-generic" -> 10100;
                case "gfx10-3-generic" -> 10300;
                case "gfx11-generic" -> 11003;
                default -> 12000;
            };
        }
        int end = name.length();
        return 1000 * Integer.parseInt(name, "gfx".length(), end - 2, 10)
                + 100 * Character.digit(name.charAt(end - 2), 16)
                + Character.digit(name.charAt(end - 1), 16);
    }
}
