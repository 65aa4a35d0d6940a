package dev.kiln.e2e.tuning;

import static dev.kiln.runtime.Tuning.Origin.ONLY_FIT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Choice;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.runtime.Tuning;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What tuning does on the devices that compile. */
abstract class CompiledChoicesCases extends ChoicesCases {
    /** Its pointer is the first element of a window that runs backwards. */
    private static final KernelModule BACKWARDS = KernelModule.of("ll", "backwards.ll", """
            define void @backwards(ptr %last) "kiln.kernel" {
              %block = call i32 @kiln.block_id.x()
              %size = call i32 @kiln.block_dim.x()
              %thread = call i32 @kiln.thread_id.x()
              %first = mul i32 %block, %size
              %i = add i32 %first, %thread
              %back = mul i32 %i, -2
              %at = getelementptr i32, ptr %last, i32 %back
              %old = atomicrmw add ptr %at, i32 1 monotonic
              ret void
            }
            declare i32 @kiln.block_id.x()
            declare i32 @kiln.block_dim.x()
            declare i32 @kiln.thread_id.x()
            """);

    @Test
    void blockSizesAreTunedForIrAndForBinaries() {
        GpuBinary binary = Kiln.compiler().compileForDevice(BACKWARDS, device.target(), CompileOptions.defaults());
        KernelLoader loader = trying(Choice.blocks(1, 2, 4));
        Buffer y = device.upload(new int[8]);
        for (Kernel kernel : List.of(loader.kernel(BACKWARDS), loader.kernel(binary))) {
            Tuning tuning = run(kernel.prepare(Grid.cover(4), y.strided(7, new long[] {4}, new long[] {-2})));
            assertThat(tuning.times()).hasSize(3);
        }
        assertThat(y.toIntArray()).containsExactly(0, 2, 0, 2, 0, 2, 0, 2);
    }

    @Test
    void aStructMayBeAConfinedSegment() {
        var module = KernelModule.of("ll", "struct.ll", """
                define void @second(ptr byval({i32, i32}) %pair, ptr %out) "kiln.kernel" {
                  %at = getelementptr i32, ptr %pair, i32 1
                  %value = load i32, ptr %at
                  store i32 %value, ptr %out
                  ret void
                }
                """);
        Buffer y = device.upload(new int[1]);
        try (var arena = Arena.ofConfined()) {
            run(trying(Choice.blocks(1, 2))
                    .kernel(module)
                    .prepare(Grid.blocks(1), arena.allocateFrom(JAVA_INT, 5, 7), y));
        }
        assertThat(y.toIntArray()).containsExactly(7);
    }

    @Test
    void aWinnerThatDoesNotFitAnotherLaunchGivesWay() {
        Buffer y = device.upload(new int[1]);
        Kernel kernel = trying(Choice.blocks(2, 8)).kernel(ChoicesCases::staged);
        int most = device.info().maxSharedBytes() / Integer.BYTES;
        // The larger block wins, by having far fewer blocks.
        Function<Choice, Grid> grid = choice -> Grid.blocks(choice.block(0) == 2 ? 1 << 22 : 1);
        Tuning small = run(kernel.prepare(grid, 1, y));
        assertThat(small.choice().block(0)).isEqualTo(8);

        Tuning large = run(kernel.prepare(grid, most / 4, y));
        assertThat(large.choice().block(0)).isEqualTo(2);
        assertThat(large.origin()).isEqualTo(ONLY_FIT);
        assertThat(large.passedOver().get(small.choice())).contains("shared arrays", "do not fit");
        assertThat(y.toIntArray()).containsExactly(2);
    }

    static void local(int length, int[] y) {
        int[] scratch = new int[length];
        scratch[y[1]] = 1;
        y[0] += scratch[0];
    }

    @Test
    void aChoiceThatDoesNotCompileIsPassedOver() {
        Buffer y = device.upload(new int[2]);
        List<Choice> choices = Choice.constants(0, 1 << 20, 2, 4);
        Tuning tuning = run(trying(choices).kernel(CompiledChoicesCases::local).prepare(Grid.blocks(1), y));
        assertThat(tuning.times()).containsOnlyKeys(choices.subList(1, 3));
        assertThat(tuning.passedOver().get(choices.getFirst())).contains("CompiledChoicesCases.java:");
        assertThat(y.toIntArray()).containsExactly(1, 0);

        Kernel broken = trying(Choice.blocks(1, 2)).kernel((int[] a) -> a[0] = new int[a[1]].length);
        assertThatThrownBy(() -> broken.launch(Grid.cover(1), y)).isInstanceOf(CompileException.class);
    }
}
