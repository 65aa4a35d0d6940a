package dev.kiln.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Kiln's events in a real JFR recording, in the order of their start. */
record FlightRecords(List<RecordedEvent> events) {
    static FlightRecords of(Runnable work) {
        try (var recording = new Recording()) {
            recording.start();
            work.run();
            return dump(recording);
        }
    }

    static FlightRecords dump(Recording recording) {
        try {
            Path file = Files.createTempFile("kiln", ".jfr");
            recording.dump(file);
            List<RecordedEvent> events = new ArrayList<>(RecordingFile.readAllEvents(file));
            Files.delete(file);
            events.sort(Comparator.comparing(RecordedEvent::getStartTime));
            return new FlightRecords(events);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<RecordedEvent> named(String name) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.kiln." + name))
                .toList();
    }

    /** Returns some fields of each event of a kind, as a line. */
    List<String> lines(String name, String... fields) {
        return named(name).stream()
                .map(event -> String.join(
                        " ",
                        Arrays.stream(fields)
                                .map(field -> Objects.toString(event.getValue(field)))
                                .toList()))
                .toList();
    }
}
