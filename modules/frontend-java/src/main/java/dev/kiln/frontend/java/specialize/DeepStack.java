package dev.kiln.frontend.java.specialize;

import dev.kiln.target.internal.Initializers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Each copy is translated within its caller's translation, which for the deepest calls takes more than a usual stack. */
final class DeepStack {
    private static final long BYTES = 32 << 20;

    private DeepStack() {}

    /** Goes on in a thread with a large stack, and waits. Not within a class's initialiser, for which that would wait. */
    static Copy run(Supplier<Copy> translation) {
        if (Initializers.areRunning()) {
            return translation.get();
        }
        var threads = Thread.ofPlatform().name("kiln-java").daemon().stackSize(BYTES);
        try {
            return CompletableFuture.supplyAsync(translation, threads::start).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
