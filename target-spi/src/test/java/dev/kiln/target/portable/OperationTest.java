package dev.kiln.target.portable;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperationTest {
    /** Released targets define these and no more, so the list can never grow. */
    @Test
    void onlyTheOperationsOfSpiVersion1LackAnExpansion() {
        List<String> released = new ArrayList<>(List.of(
                "kiln.barrier void ()", "kiln.lane_id i32 ()", "kiln.subgroup_size i32 ()", "kiln.ballot i64 (i1)"));
        for (String index : List.of("thread_id", "block_id", "block_dim", "grid_dim")) {
            List.of("x", "y", "z").forEach(axis -> released.add("kiln." + index + "." + axis + " i32 ()"));
        }
        List.of("idx", "up", "down", "xor").forEach(mode -> released.add("kiln.shuffle." + mode + " i32 (i32, i32)"));
        assertThat(Operation.allOverloads().stream()
                        .filter(overload -> !overload.hasExpansion())
                        .map(overload -> overload.symbol() + " " + overload.type()))
                .containsExactlyInAnyOrderElementsOf(released);
    }

    @Test
    void anExpansionCallsOnlyOlderOperationsAndHasTheirEffectsOnOtherThreads() {
        List<Overload> older = new ArrayList<>();
        for (Overload overload : Operation.allOverloads()) {
            for (Overload used : overload.uses()) {
                assertThat(older).as("what %s may call", overload).contains(used);
                for (Effect effect : List.of(Effect.SPANS_LANES, Effect.SPANS_BLOCK)) {
                    assertThat(overload.operation().has(effect)
                                    || !used.operation().has(effect))
                            .as("%s has the effect %s of %s", overload, effect, used)
                            .isTrue();
                }
            }
            older.add(overload);
        }
        assertThat(Operation.find("kiln.shuffle.up.f64").uses()).containsExactly(Operation.find("kiln.shuffle.up.i64"));
    }
}
