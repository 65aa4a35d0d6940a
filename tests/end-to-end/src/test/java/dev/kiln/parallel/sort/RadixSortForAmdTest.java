package dev.kiln.parallel.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.TargetAttribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sort's tiling for an AMD GPU assembles with no array left in local memory, and sorts on the host. */
class RadixSortForAmdTest {
    @ParameterizedTest
    @CsvSource({"gfx942, 64", "gfx1100, 32"})
    void aSortOfPairsAssemblesForAmd(String chip, int subgroupSize) {
        List<GpuObject> objects = new ArrayList<>();
        KernelResolver alsoForAmd = (module, target, options) -> {
            objects.addAll(Kiln.compiler()
                    .compile(module, List.of(TargetAttribute.parse(chip)), options.withFormat(Format.BINARY))
                    .objects());
            return Optional.of(Kiln.compiler().compileForDevice(module, target, options));
        };
        try (var device = Devices.load()
                .withResolvers(List.of(alsoForAmd))
                .open("host", DeviceOptions.defaults().withSubgroupSize(subgroupSize))) {
            new RadixSortTest().assertSorts(device, RadixSortTest.gpu(device, true, subgroupSize, 64), "i32", "i64", 3);
        }
        assertThat(objects).isNotEmpty().flatMap(GpuObject::warnings).isEmpty();
    }
}
