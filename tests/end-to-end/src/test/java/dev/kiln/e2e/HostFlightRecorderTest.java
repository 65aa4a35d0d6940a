package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class HostFlightRecorderTest extends FlightRecorderCases {
    @TempDir
    Path folder;

    @Override
    Device open() {
        return Kiln.device("host");
    }

    private static String run(Class<?> main, String... flags) {
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        return Run.of(Map.of(), command).output();
    }

    @Test
    void aProgramThatRecordsNothingLoadsNothingOfJfr() {
        String log = run(Unrecorded.class, "-Xlog:class+load");
        assertThat(log).contains("result 7");
        // A compile asks FlightRecorder whether it has been started, which loads that class alone.
        assertThat(log.lines().filter(line -> line.contains(" jdk.jfr.") || line.contains(".runtime.trace.")))
                .allMatch(line -> line.contains(".Tracing ") || line.contains(".FlightRecorder "));
    }

    @Test
    void worksWithoutTheModuleEvenIfItSeemsToRun() {
        assertThat(run(
                        Unrecorded.class,
                        "--limit-modules",
                        "java.se,jdk.unsupported",
                        "-Djdk.jfr.repository=" + folder))
                .contains("result 7");
    }

    @Test
    void noticesARecordingThatStartsLater() {
        assertThat(run(Later.class)).contains("[fill 4]");
        assertThat(run(Later.class, "-DinMemory=true")).contains("[fill 4]");
    }

    static final class Unrecorded {
        private Unrecorded() {}

        public static void main(String[] arguments) {
            try (Device device = Kiln.device("host");
                    Buffer cell = device.allocate(ElementType.I32, 1);
                    Graph graph = device.stream().capture(() -> cell.fill(7))) {
                var nothing = KernelModule.of("ll", "k.ll", "define void @k() \"kiln.kernel\" { ret void }");
                device.kernel(nothing).launch(Grid.blocks(1));
                graph.launch();
                device.synchronize();
                System.out.println("result " + cell.toIntArray()[0]);
            }
        }
    }

    static final class Later {
        private Later() {}

        public static void main(String[] arguments) throws InterruptedException {
            boolean inMemory = Boolean.getBoolean("inMemory");
            try (Device device = Kiln.device("host");
                    Buffer cell = device.upload(new int[1]);
                    var recording = new Recording()) {
                recording.setToDisk(!inMemory);
                recording.start();
                // One that stays in memory is found by the device's own thread.
                for (int tries = 0; inMemory && tries < 600 && !isRegistered(); tries++) {
                    Thread.sleep(50);
                }
                cell.fill(1);
                device.synchronize();
                System.out.println(FlightRecords.dump(recording).lines("Copy", "kind", "bytes"));
            }
        }

        private static boolean isRegistered() {
            return FlightRecorder.getFlightRecorder().getEventTypes().stream()
                    .anyMatch(type -> type.getName().equals("dev.kiln.Unfinished"));
        }
    }
}
