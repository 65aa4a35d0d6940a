package dev.kiln.runtime.tune;

import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Initializers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Compiles a kernel's choices side by side, on threads that end with the last of them. */
final class Compiles {
    private Compiles() {}

    /** Returns the candidates in order, or throws the first one's failure. An interrupt stops all the compiles. */
    static List<Candidate> all(int count, IntFunction<Candidate> compile) throws InterruptedException {
        int threads = Math.min(count, Runtime.getRuntime().availableProcessors());
        if (threads == 1 || Initializers.areRunning()) {
            return IntStream.range(0, count).mapToObj(compile).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().daemon().name("kiln-tuner").factory());
        try {
            List<Future<Candidate>> futures = IntStream.range(0, count)
                    .mapToObj(index -> pool.submit(() -> compile.apply(index)))
                    .toList();
            List<Candidate> candidates = new ArrayList<>();
            for (Future<Candidate> future : futures) {
                candidates.add(future.get());
            }
            return candidates;
        } catch (ExecutionException e) {
            throw switch (Objects.requireNonNull(e.getCause())) {
                case RuntimeException unchecked -> unchecked;
                case Error error -> throw error;
                default -> new KilnException("cannot compile a choice: " + e.getMessage(), e);
            };
        } finally {
            pool.shutdownNow();
        }
    }
}
