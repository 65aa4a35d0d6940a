package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.KilnException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The child process: it compiles one request at a time, and ends with its parent or when it has been idle. */
public final class ChildMain {
    private ChildMain() {}

    /** Serves the {@link Mailbox} that is this process's temporary folder. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var mailbox = new Mailbox(Path.of(System.getProperty("java.io.tmpdir")));
        var requests = new Semaphore(0);
        Thread.ofPlatform().daemon().name("kiln-parent-watch").start(() -> listen(mailbox, requests));
        CoreDumps.disable();
        var registry = new Registry(ChildMain.class.getClassLoader());
        var rehearsal = new Rehearsal();
        var signals = new FileOutputStream(FileDescriptor.out);
        while (requests.tryAcquire(Child.IDLE_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
            serve(mailbox, registry, rehearsal, signals);
        }
        leave(mailbox);
    }

    private static void serve(Mailbox mailbox, Registry registry, Rehearsal rehearsal, OutputStream signals)
            throws IOException {
        try (OutputStream file = Files.newOutputStream(mailbox.reply())) {
            var reply = new Reply(file);
            signals.write(mailbox.signal());
            Job job = prepare(mailbox, registry, rehearsal, reply);
            signals.write(mailbox.signal());
            try {
                if (job != null) {
                    reply.succeed(job.run());
                }
            } catch (KilnException e) {
                reply.fail(e);
            }
        }
        signals.write(mailbox.signal());
    }

    /** Returns null if the reply is a failure already. */
    private static @Nullable Job prepare(Mailbox mailbox, Registry registry, Rehearsal rehearsal, Reply reply)
            throws IOException {
        try {
            Job job = Request.decode(Files.readAllBytes(mailbox.request()), registry, reply);
            // Beside the default limit, start-up is too short to matter.
            if (job.options().timeout().isPresent()) {
                rehearsal.before(job);
            }
            return job;
        } catch (KilnException e) {
            reply.fail(e);
            return null;
        }
    }

    /** However the parent dies, its end of stdin closes. */
    private static void listen(Mailbox mailbox, Semaphore requests) {
        try {
            var parent = new FileInputStream(FileDescriptor.in);
            while (parent.read() >= 0) {
                requests.release();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            leave(mailbox);
        }
    }

    /** A compile may hang in native code, so no orderly exit is tried. */
    private static void leave(Mailbox mailbox) {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        try (Stream<Path> files = Files.walk(mailbox.folder())) {
            for (Path file : files.toList().reversed()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
