package dev.kiln.e2e.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("gpu")
final class CudaChoicesTest extends CompiledChoicesCases {
    @Override
    Device open(DeviceOptions options) {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        return Kiln.device("cuda", options);
    }

    @Test
    void aSecondProcessCompilesOnlyTheWinnerAndTimesNothing(@TempDir Path cache) {
        assertThat(TuningProcess.start(cache, "cuda", "plain")).containsExactly("plain: TIMED, compiled 2, ran often");
        assertThat(TuningProcess.start(cache, "cuda", "plain"))
                .containsExactly("plain: REMEMBERED, compiled 1, ran once");
    }
}
