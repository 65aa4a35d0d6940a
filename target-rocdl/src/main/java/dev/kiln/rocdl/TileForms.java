package dev.kiln.rocdl;

import dev.kiln.llvm.IrModule;
import dev.kiln.target.internal.Resources;
import dev.kiln.target.internal.TileTarget;

/** Chooses a chip's form of tiles, and defines the instructions that a module's tiles call. */
final class TileForms {
    private static final String BASIC = "tile.ll";

    private TileForms() {}

    /** Returns what {@link TileTarget#tileForm} does. The chips of one case have the same matrix instructions. */
    static String factory(Settings settings) {
        int version = settings.chip().isaVersion();
        if (settings.waveSize() == 32) {
            return switch (version / 1000) {
                case 11 -> "Rdna3#create";
                case 12 -> "Rdna4#create";
                default -> "Waves#of32";
            };
        }
        return switch (settings.chip().name()) {
            case "gfx90a" -> settings.allowsUntestedTiles() ? "Cdna2#untested" : "Cdna2#tested";
            case "gfx940", "gfx941", "gfx942", "gfx950", "gfx9-4-generic" -> "Cdna3#create";
            default -> "Waves#of64";
        };
    }

    static void link(IrModule module) {
        var products = new StringBuilder();
        boolean any = false;
        for (String symbol : module.undefinedSymbols()) {
            any |= symbol.startsWith(TileTarget.INSTRUCTION);
            products.append(MatrixInstruction.define(symbol));
        }
        if (any) {
            module.linkDefinitions(Resources.text(TileForms.class.getResourceAsStream(BASIC), BASIC) + products);
        }
    }
}
