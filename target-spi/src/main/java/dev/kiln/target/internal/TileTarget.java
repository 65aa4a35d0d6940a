package dev.kiln.target.internal;

import dev.kiln.target.TargetAttribute;
import java.util.Optional;

/** A target that brings its own form of the tile library: Java classes, in its package {@code tile}, that kernels take in. */
public interface TileTarget {
    /** Begins the name of each function that stands for a native method of those classes. Dots lead on to its constants. */
    String INSTRUCTION = "__kiln_tile_";

    /** Returns the static method that creates a chip's form, as {@code Class#method}, or nothing for the portable one. */
    Optional<String> tileForm(TargetAttribute attribute);

    /** Returns what tile code is compiled for when it need run on no other device than one of this target. */
    default TargetAttribute forOneDevice(TargetAttribute attribute) {
        return attribute;
    }
}
