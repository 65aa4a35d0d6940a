package dev.kiln.rocdl;

import dev.kiln.object.amd.Chip;
import dev.kiln.object.amd.TargetId;
import dev.kiln.target.TargetAttribute;
import java.util.StringJoiner;

/** What a normalised attribute means. The back end and the device libraries both take their settings from here. */
final class Settings {
    private final TargetAttribute attribute;
    private final TargetId id;
    private final Chip chip;

    Settings(TargetAttribute attribute) {
        this.attribute = attribute;
        id = TargetId.parse(attribute.chip());
        chip = id.chip();
    }

    Chip chip() {
        return chip;
    }

    int waveSize() {
        return chip.hasWave32() && !attribute.flag(RocdlAttributes.WAVE64) ? 32 : 64;
    }

    /** Version 5 is the default where it is possible, because HIP before 6.3 cannot load 6. */
    int codeObjectVersion() {
        return chip.isGeneric() || attribute.values(RocdlAttributes.ABI).contains("600") ? 6 : 5;
    }

    boolean isFast() {
        return attribute.flag(TargetAttribute.FAST);
    }

    boolean flushesDenormals() {
        return isFast() || attribute.flag(RocdlAttributes.DAZ);
    }

    boolean assumesFinite() {
        return isFast() || attribute.flag(RocdlAttributes.FINITE_ONLY);
    }

    boolean allowsUnsafeMath() {
        return isFast() || attribute.flag(RocdlAttributes.UNSAFE_MATH);
    }

    boolean roundsSqrtCorrectly() {
        return !isFast() && !attribute.values(RocdlAttributes.CORRECT_SQRT).contains("false");
    }

    boolean allowsUntestedTiles() {
        return attribute.flag(RocdlAttributes.UNTESTED_TILES);
    }

    /** Returns LLVM's features. It takes those of a target id here, and not as part of the processor's name. */
    String features() {
        var features = new StringJoiner(",");
        features.add(waveSize() == 32 ? "+wavefrontsize32,-wavefrontsize64" : "-wavefrontsize32,+wavefrontsize64");
        for (var feature : id.features().entrySet()) {
            features.add((feature.getValue() ? "+" : "-") + feature.getKey());
        }
        for (String feature : attribute.values(TargetAttribute.FEATURES)) {
            features.add(feature);
        }
        return features.toString();
    }
}
