package dev.kiln.target.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.TargetAttribute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepTimerTest {
    private static final TargetAttribute TARGET = TargetAttribute.parse("nvptx:sm_90");

    @Test
    void theListenerHearsEachStepInOrder() {
        List<String> heard = new ArrayList<>();
        var options = CompileOptions.defaults()
                .withTimeListener((step, target, time) -> heard.add(step + " " + target + " " + time.isNegative()));

        takeTwoSteps(options);

        assertThat(heard).containsExactly("parse nvptx:sm_90 false", "emit nvptx:sm_90 false");
    }

    @Test
    void aRecordingHasTheSameSteps(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("steps.jfr");
        try (var recording = new Recording()) {
            recording.enable("dev.kiln.CompileStep");
            recording.start();
            takeTwoSteps(CompileOptions.defaults());
            recording.dump(file);
        }

        assertThat(RecordingFile.readAllEvents(file))
                .map(event -> event.getString("step") + " " + event.getString("target"))
                .containsExactlyInAnyOrder("parse nvptx:sm_90", "emit nvptx:sm_90");
    }

    private static void takeTwoSteps(CompileOptions options) {
        StepTimer timer = StepTimer.start(TARGET, options);
        timer.finished("parse");
        timer.finished("emit");
    }
}
