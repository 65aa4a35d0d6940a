package dev.kiln.runtime.tune;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.launch.GridRequest;
import dev.kiln.runtime.launch.PackedLaunch;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KilnException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One choice for one launch: ready to run, or else with the reason why not. For one thread at a time. */
final class Candidate {
    final int index;
    final Settings choice;
    final GridRequest grid;
    private Variants.@Nullable Bound bound;
    private @Nullable RuntimeException misfit;

    private Candidate(int index, Settings choice, GridRequest grid) {
        this.grid = grid;
        this.index = index;
        this.choice = choice;
    }

    /** Compiles a choice and fits it to its grid. It throws what is wrong with the arguments, which no choice can cure. */
    static Candidate of(int index, Settings choice, GridRequest grid, Supplier<Variants.Bound> compiler) {
        var candidate = new Candidate(index, choice, grid);
        try {
            candidate.bound = compiler.get();
        } catch (KilnException e) {
            candidate.passOver(e);
            return candidate;
        }
        try {
            candidate.packed().setGrid(grid);
            candidate.packed().placeSharedArrays();
        } catch (IllegalArgumentException e) {
            candidate.passOver(e);
        }
        return candidate;
    }

    /** Notes why the choice cannot run. A failure that says nothing about the choice is thrown. */
    void passOver(RuntimeException reason) {
        if (reason instanceof DeviceLostException
                || reason instanceof OutOfDeviceMemoryException
                || Thread.currentThread().isInterrupted()) {
            throw reason;
        }
        misfit = reason;
    }

    boolean compiled() {
        return bound != null;
    }

    boolean fits() {
        return misfit == null;
    }

    RuntimeException misfit() {
        return Objects.requireNonNull(misfit);
    }

    String reason() {
        return String.valueOf(misfit().getMessage());
    }

    Launch launch() {
        return Objects.requireNonNull(bound).launch();
    }

    PackedLaunch packed() {
        return Objects.requireNonNull(bound).packed();
    }

    GpuObject code() {
        return packed().entry.module.object;
    }
}
