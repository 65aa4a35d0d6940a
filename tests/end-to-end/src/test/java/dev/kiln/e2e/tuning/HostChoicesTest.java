package dev.kiln.e2e.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Choice;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.runtime.Tuning;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.testing.Needs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

final class HostChoicesTest extends CompiledChoicesCases {
    @Override
    Device open(DeviceOptions options) {
        return Kiln.device("host", options);
    }

    @Test
    void macrosAreTunedForCpp() {
        Needs.tool("clang-22");
        KernelModule source = KernelModule.of("cu", "each.cu", """
                static_assert(EACH <= 4, "too many");
                __global__ void each(int *y) {
                    for (int i = 0; i < EACH; i++) y[blockIdx.x * EACH + i]++;
                }
                """);
        Buffer y = device.upload(new int[8]);
        Tuning tuning = run(trying(Choice.defines("EACH", 8, 2))
                .kernel(source)
                .prepare(choice -> Grid.blocks(8 / choice.define("EACH")), y));
        assertThat(tuning.toString()).startsWith("{EACH = 2}").contains("too many");
        assertThat(y.toIntArray()).containsOnly(1);
    }

    @Test
    void anInterruptStopsItAndIsKept() {
        Buffer y = device.upload(new int[1]);
        Kernel kernel = trying(Choice.blocks(1, 2)).kernel(ChoicesCases::bump);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> kernel.launch(Grid.cover(1), y)).isInstanceOf(KilnException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(run(kernel.prepare(Grid.cover(1), y)).passedOver()).isEmpty();
        assertThat(y.toIntArray()).containsExactly(1);
    }

    static final class TunedAtStart {
        static final int[] TABLE = {5};
        static final int RESULT = tune();

        static int tune() {
            try (Device host = Kiln.device("host");
                    Buffer y = host.upload(new int[1])) {
                host.withChoices(Choice.blocks(1, 2))
                        .kernel((int[] a) -> a[0] = TABLE[0])
                        .launch(Grid.cover(1), y);
                return y.toIntArray()[0];
            }
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aClassMayTuneItsKernelWhileItIsInitialised() {
        assertThat(TunedAtStart.RESULT).isEqualTo(5);
    }

    @Test
    void aProductHasEveryCombination() {
        assertThat(Choice.product(
                        Choice.constants(1, 4, 8),
                        List.of(Choice.empty(), Choice.empty().withBlock(16, 2))))
                .map(Choice::toString)
                .containsExactly(
                        "{parameter 1 = 4}",
                        "{parameter 1 = 4, block 16x2}",
                        "{parameter 1 = 8}",
                        "{parameter 1 = 8, block 16x2}");
    }

    @Test
    void constantsMayComeAsAnArrayOfPrimitives() {
        assertThat(Choice.constants(1, new int[] {4, 8})).isEqualTo(Choice.constants(1, 4, 8));
    }

    @Test
    void mistakesAreThrownAndNotPassedOver() {
        Buffer y = device.upload(new int[1]);
        KernelLoader blocks = trying(Choice.blocks(1, 2));
        Kernel kernel = blocks.kernel(ChoicesCases::bump);
        refused(() -> kernel.launch(Grid.cover(1), 1.0f), "argument 0");
        refused(() -> kernel.launch(Grid.cover(1).withBlock(2), y), "Leave withBlock out");
        refused(() -> kernel.launch(choice -> Grid.cover((int) choice.constant(0)), y), "does not set parameter 0");
        refused(
                () -> trying(Choice.constants(0, "one", 1.5))
                        .kernel(ChoicesCases::add)
                        .launch(Grid.cover(1), y, y),
                "the parameter has the type int");
        refused(() -> trying(Choice.defines("N", 1)).kernel(ChoicesCases::bump), "not C++ source");
        refused(() -> device.withChoices(List.of()), "empty");
        refused(() -> Choice.product(Choice.blocks(1), Choice.blocks(2)), "set the same thing");
        refused(() -> Choice.constants(0, new ArrayList<Integer>()), "List.of");
        refused(() -> Choice.blocks(0), "at least 1");
        refused(() -> Choice.defines("N=1", 1), "name of a macro");
        assertThatIllegalStateException().isThrownBy(kernel::signature).withMessageContaining("prepare(...).kernel()");
        assertThatIllegalStateException()
                .isThrownBy(() -> blocks.load(KernelModule.of("ll", "empty.ll", "")))
                .withMessageContaining("globals");
        assertThat(y.toIntArray()).containsExactly(0);
    }

    private static void refused(Runnable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    }
}
