package dev.kiln.host.device;

import dev.kiln.host.abi.HostAbi;

/** The threads on which kernels run. */
final class Threads {
    /** How long one waits for more work before it ends. */
    static final long IDLE_MILLIS = 2000;

    private Threads() {}

    static void start(String name, Runnable work) {
        var thread = new Thread(null, work, name, 2L * HostAbi.STACK_BYTES, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Threads.class.getClassLoader());
        thread.start();
    }

    /**
     * Waits on a monitor that the caller holds, for ever if the time is 0, and returns whether it was interrupted. A
     * running kernel cannot be cancelled, so waits for one go on, as they do with a GPU.
     */
    @SuppressWarnings("WaitNotInLoop") // The callers loop.
    static boolean await(Object monitor, long millis) {
        try {
            monitor.wait(millis);
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }
}
