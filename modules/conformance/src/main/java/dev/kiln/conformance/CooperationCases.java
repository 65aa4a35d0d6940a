package dev.kiln.conformance;

import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.PortableOperation.BARRIER;
import static dev.kiln.target.PortableOperation.SHARED_MEMORY;
import static dev.kiln.target.PortableOperation.SUBGROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Lanes meet where the source says, and a failed check is reported whatever the other threads are doing. */
abstract class CooperationCases extends DeviceCases {
    private static final int THREADS = 128;
    private static final Grid BLOCK = Grid.blocks(1).withBlock(THREADS);

    CooperationCases(DeviceContractTest contract) {
        super(contract);
    }

    private Kernel java(String method, boolean checks) {
        return java(CooperationKernels.class, method, checks);
    }

    private List<Kernel> withAndWithoutChecks(String method) {
        return List.of(java(method, true), java(method, false));
    }

    @Test
    void lanesMeetAfterALoopThatTheyLeaveInDifferentRounds() {
        needs(SUBGROUP);
        for (Kernel kernel : withAndWithoutChecks("sumAfterARaggedLoop")) {
            Buffer total = ints(0);
            kernel.launch(BLOCK, 1000, zeros(I32, 1000).fill(1), total);
            assertThat(total.toIntArray()).containsExactly(1000);
        }
    }

    @Test
    void lanesWaitForTheOneThatTookABranch() {
        needs(SUBGROUP);
        for (Kernel kernel : withAndWithoutChecks("takeTickets")) {
            Buffer taken = zeros(I32, THREADS);
            kernel.launch(BLOCK, ints(0), taken);
            assertThat(taken.toIntArray()).containsOnly(1);
        }
    }

    @Test
    void lanesMeetAfterContendingForMemory() {
        needs(SUBGROUP);
        for (String method :
                List.of("sumAfterRetrying", "sumAfterInserting", "sumAfterLocking", "sumAfterLockingTwice")) {
            for (Kernel kernel : withAndWithoutChecks(method)) {
                Buffer words = zeros(I32, 2 * THREADS);
                Buffer sums = zeros(I32, THREADS);
                kernel.launch(BLOCK, words, sums);
                assertThat(Arrays.stream(words.toIntArray()).sum()).as(method).isEqualTo(THREADS);
                assertThat(sums.toIntArray()).as(method).containsOnly(subgroupSize());
            }
        }
    }

    @Test
    void aBallotBeforeABreakBelongsToItsRound() {
        needs(SUBGROUP);
        Buffer counts = zeros(I32, THREADS);
        java("countPeers", true).launch(BLOCK, counts);
        assertThat(counts.toIntArray())
                .containsExactly(IntStream.range(0, THREADS)
                        .map(t -> Math.ceilDiv(subgroupSize() - t % subgroupSize() % 3, 3))
                        .toArray());
    }

    @Test
    void aBarrierSeesTheStoresOfThreadsThatReturned() {
        needs(BARRIER, SHARED_MEMORY);
        for (Kernel kernel : withAndWithoutChecks("padAndReturn")) {
            Buffer values = zeros(I32, THREADS / 2);
            kernel.launch(BLOCK, values);
            assertThat(values.toIntArray()).containsOnly(7);
        }
    }

    @Test
    void theOtherThreadsMeetAsIfTheFailedOneHadReturned() {
        needs(BARRIER, SUBGROUP);
        Buffer counts = zeros(I32, THREADS);
        java("failBeforeMeeting", true).launch(BLOCK, counts);
        assertThatThrownBy(device()::synchronize)
                .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                .hasMessageContainingAll("Index -1 ", "thread (5, 0, 0)");
        int size = subgroupSize();
        assertThat(counts.toIntArray())
                .containsExactly(IntStream.range(0, THREADS)
                        .map(t -> t == 5 ? 0 : t / size == 5 / size ? size - 1 : size)
                        .toArray());
    }

    @Test
    void noThreadHangsOrHidesTheFailureOfAnother() {
        needs(BARRIER, SHARED_MEMORY);
        List.of("waitForTheFailedThread", "failInTurn", "stepByWhatTheFailedThreadLeft")
                .forEach(this::assertFails);
    }

    @Test
    void noThreadSpinsForOneThatFailed() {
        List.of("failHoldingALock", "circleForTheFailedThread").forEach(this::assertFails);
    }

    @Test
    void threadsThatAFailureHasPartedStillEnd() {
        needs(BARRIER, SHARED_MEMORY, SUBGROUP);
        assertFails("partBecauseAThreadFailed");
    }

    private void assertFails(String method) {
        java(method, true).launch(Grid.blocks(1).withBlock(96), zeros(I32, 96));
        assertThatThrownBy(device()::synchronize)
                .as(method)
                .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                .hasMessageStartingWith("Index 96 out of bounds for length 96");
    }

    private int subgroupSize() {
        return device().info().subgroupSize();
    }
}
