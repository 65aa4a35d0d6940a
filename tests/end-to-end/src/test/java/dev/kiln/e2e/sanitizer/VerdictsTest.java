package dev.kiln.e2e.sanitizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kernel gets its report, or none. All run on one device, which so has to survive every report. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VerdictsTest {
    private final Device device = Kiln.device("host", DeviceOptions.defaults().withSanitize(true));

    static List<Case> compared() {
        return Case.in("compared.cu", "Compared.java");
    }

    static List<Case> others() {
        return Case.in("accesses.cu", "ordering.cu", "JavaCases.java", "vendor.ll");
    }

    @AfterAll
    void close() {
        device.close();
    }

    @ParameterizedTest
    @MethodSource({"compared", "others"})
    void theVerdictIsRight(Case kernel) {
        kernel.assertVerdict(device);
    }

    @Test
    void halfOfTheTwentyComparedKernelsHaveAFault() {
        assertThat(compared())
                .hasSize(20)
                .filteredOn(kernel -> kernel.kind() != null)
                .hasSize(10);
    }
}
