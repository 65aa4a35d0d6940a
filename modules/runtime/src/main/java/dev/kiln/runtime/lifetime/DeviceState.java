package dev.kiln.runtime.lifetime;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.target.KilnException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What every part of an open device shares: its context, and whether it is closed or lost. Safe for many threads. */
public final class DeviceState {
    public final DeviceInfo info;
    public final Lifetime lifetime;
    public final DeviceCleaner cleaner;

    private final Lifetime opening = new Lifetime("opening");
    private volatile @Nullable DeviceContext context;
    private volatile @Nullable Throwable openFailure;
    private volatile @Nullable DeviceLostException lost;
    private volatile boolean lossReported;

    /**
     * Starts a device whose context is still being created, until {@link #opened} or {@link #failedToOpen}.
     *
     * @param holder the object that users hold; the cleaner stops once it is unreachable
     */
    public DeviceState(DeviceInfo info, Object holder) {
        this.info = info;
        lifetime = new Lifetime("device " + info.id());
        cleaner = new DeviceCleaner(lifetime, holder);
        opening.enter();
    }

    public void opened(DeviceContext created) {
        context = created;
        opening.exit();
    }

    public void failedToOpen(Throwable cause) {
        openFailure = cause;
        opening.exit();
    }

    /** Waits until creating the context has ended, and returns whether it succeeded. */
    public boolean awaitOpening() {
        opening.end();
        return context != null;
    }

    /** Waits for the context if it is still being created, and throws if that failed. */
    public DeviceContext context() {
        if (context == null && !awaitOpening()) {
            Throwable cause = openFailure;
            String why = cause instanceof KilnException ? cause.getMessage() : String.valueOf(cause);
            throw new KilnException("cannot open " + info + ": " + why, cause);
        }
        return Objects.requireNonNull(context);
    }

    /** Refuses a buffer, stream or event that another open device made. */
    public void checkOwns(DeviceState maker, String what) {
        if (maker != this) {
            throw new IllegalArgumentException("the " + what + " belongs to another Device object (" + maker.info.id()
                    + "), and this one (" + info.id() + ") cannot use it");
        }
    }

    /** Keeps a loss that a close ran into, where throwing would hide the exception that led to the close. */
    public void noteLost(DeviceLostException e) {
        lost = e;
    }

    /** Notes that a wait is throwing the loss, so that closing need not. */
    public DeviceLostException report(DeviceLostException e) {
        lossReported = true;
        return e;
    }

    /** Throws a loss that was noted and that no wait has thrown. */
    public void throwUnreportedLoss() {
        DeviceLostException loss = lost;
        if (loss != null && !lossReported) {
            throw loss;
        }
    }
}
