package dev.kiln.runtime.lifetime;

/** Counts the calls that are using a native handle, so that it is not destroyed under them. */
public final class Lifetime {
    private final String subject;
    private int users;
    private boolean ended;

    public Lifetime(String subject) {
        this.subject = subject;
    }

    public synchronized boolean tryEnter() {
        if (!ended) {
            users++;
        }
        return !ended;
    }

    public void enter() {
        if (!tryEnter()) {
            throw new IllegalStateException(subject + " is closed");
        }
    }

    public synchronized void exit() {
        if (--users == 0 && ended) {
            notifyAll();
        }
    }

    public synchronized void check() {
        enter();
        exit();
    }

    /** Refuses new calls and waits for running ones. Returns whether this call was the first to do so. */
    public synchronized boolean end() {
        boolean first = !ended;
        ended = true;
        boolean interrupted = false;
        while (users > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return first;
    }
}
