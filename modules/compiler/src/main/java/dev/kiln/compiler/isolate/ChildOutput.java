package dev.kiln.compiler.isolate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads what a child prints: it picks out the signals, and keeps the end of the rest to explain a crash. */
final class ChildOutput {
    private static final int KEPT_BYTES = 2048;

    enum Event {
        SIGNAL,
        END
    }

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final ByteArrayOutputStream noise = new ByteArrayOutputStream();
    private final byte[] signal;
    private int matched;

    ChildOutput(byte[] signal) {
        this.signal = signal.clone();
    }

    /** Reads until the child ends. */
    void drain(InputStream in) {
        byte[] chunk = new byte[8192];
        try (in) {
            for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
                scan(chunk, read);
            }
        } catch (IOException closedByAKill) {
            matched = 0;
        } finally {
            events.add(Event.END);
        }
    }

    @Nullable
    Event next(long millis) throws InterruptedException {
        return events.poll(millis, TimeUnit.MILLISECONDS);
    }

    /** Returns the end of what was printed since the last signal, as the end of a sentence. */
    synchronized String lastWords() {
        String text = noise.toString(UTF_8).strip();
        return text.isEmpty() ? "" : ". It printed:\n" + text;
    }

    private synchronized void scan(byte[] chunk, int length) {
        for (int i = 0; i < length; i++) {
            noise.write(chunk[i]);
            if (chunk[i] != signal[matched]) {
                matched = 0;
            }
            if (chunk[i] == signal[matched] && ++matched == signal.length) {
                matched = 0;
                noise.reset();
                events.add(Event.SIGNAL);
            }
        }
        if (noise.size() > KEPT_BYTES) {
            byte[] all = noise.toByteArray();
            noise.reset();
            noise.write(all, all.length - KEPT_BYTES, KEPT_BYTES);
        }
    }
}
