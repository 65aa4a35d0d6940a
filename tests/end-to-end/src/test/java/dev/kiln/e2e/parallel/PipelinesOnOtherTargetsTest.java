package dev.kiln.e2e.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.parallel.OnStyledDevice.On;
import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.Block;
import dev.kiln.parallel.IntPipeline;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each of the library's kernels for a GPU assembles for both vendors, with no array left in local memory. */
@On(value = "host", style = "SINGLE_PASS")
class PipelinesOnOtherTargetsTest extends OnStyledDevice {
    private static final List<TargetAttribute> TARGETS =
            List.of(TargetAttribute.parse("sm_90"), TargetAttribute.parse("gfx942"), TargetAttribute.parse("gfx1100"));

    private final List<GpuObject> objects = new ArrayList<>();

    @Override
    Device open(DeviceOptions options) {
        KernelResolver forAll = (module, target, settings) -> {
            var finished = settings.withFormat(Format.BINARY).withToolkit(Needs.cudaToolkit());
            objects.addAll(Kiln.compiler().compile(module, TARGETS, finished).objects());
            return Optional.of(Kiln.compiler().compileForDevice(module, target, settings));
        };
        return Devices.load().withResolvers(List.of(forAll)).open("host", options);
    }

    @Test
    void everyKernelAssembles() {
        Buffer x = own(device.upload(new int[] {3, 1, 2}));
        Buffer y = own(device.allocate(ElementType.I32, 3));
        IntPipeline ints = Parallel.ints(x);
        assertThat(ints.scan(0, Integer::sum).toArray()).containsExactly(3, 4, 6);
        assertThat(ints.mapToDouble(v -> v).scan(0, Double::sum).toArray()).containsExactly(3, 4, 6);
        assertThat(ints.filter(v -> v > 1).toArray()).containsExactly(3, 2);
        assertThat(ints.map(v -> -v).toArray()).containsExactly(-3, -1, -2);
        assertThat(ints.histogram(4)).containsExactly(0, 1, 1, 1);
        ints.filter(v -> (v & 1) == 0).into(y, own(device.allocate(ElementType.I64, 1)));
        // The host's tile of keys with values is too large for AMD. RadixSortForAmdTest assembles that for AMD's own.
        ints.reduceRuns(ints.sorted(), Math::max).close();
        device.kernel((int[] a) -> a[Gpu.threadIdX()] = Block.scan(a[Gpu.threadIdX()], Integer::sum));

        assertThat(objects).hasSizeGreaterThan(10 * TARGETS.size());
        assertThat(objects).flatMap(GpuObject::warnings).isEmpty();
    }
}
