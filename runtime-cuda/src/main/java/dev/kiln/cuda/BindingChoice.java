package dev.kiln.cuda;

import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** Picks the binding for open devices: the preset where it loads, and otherwise {@code java.lang.foreign}. */
final class BindingChoice implements Runnable {
    private static final String PROPERTY = "kiln.cuda.binding";
    private static final String VARIABLE = "KILN_CUDA_BINDING";
    private static final String SUBJECT = "CUDA binding";
    /** The preset calls functions that older drivers lack, and the dynamic linker ends the process on such a call. */
    private static final int OLDEST_DRIVER_FOR_PRESET = 13_000;

    private final Binding foreign;
    private final int driverVersion;
    private final String wanted;
    private final CompletableFuture<Binding> chosen = new CompletableFuture<>();
    private volatile String whyNotPreset = "";
    private boolean started;

    /** Reads the user's choice, and throws {@link KilnException} if there is no such binding. */
    BindingChoice(Binding foreign, int driverVersion) {
        this.foreign = foreign;
        this.driverVersion = driverVersion;
        String text = System.getProperty(PROPERTY, System.getenv().getOrDefault(VARIABLE, ""));
        wanted = text.isBlank() ? "auto" : text.strip().toLowerCase(Locale.ROOT);
        if (!wanted.equals("auto") && !wanted.equals("preset") && !wanted.equals("foreign")) {
            throw new KilnException(
                    "'" + text + "' in " + PROPERTY + " or " + VARIABLE + " must be auto, preset or foreign");
        }
    }

    /** Starts loading in the background, which takes about as long as making a context. */
    synchronized void start() {
        if (started) {
            return;
        }
        started = true;
        if (wanted.equals("foreign")) {
            fallBack(PROPERTY + " or " + VARIABLE + " says foreign");
        } else if (driverVersion < OLDEST_DRIVER_FOR_PRESET) {
            fallBack("it needs a driver for CUDA 13");
        } else {
            var thread = new Thread(this, "kiln-cuda-preset");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Waits for the binding, and throws {@link KilnException} if the user insists on one that does not load. */
    Binding get() {
        start();
        Binding binding = chosen.join();
        if (wanted.equals("preset") && !whyNotPreset.isEmpty()) {
            throw new KilnException("the CUDA preset cannot be used: " + whyNotPreset + ". Install CUDA 13, or set "
                    + VARIABLE + " to auto or foreign");
        }
        return binding;
    }

    Finding finding() {
        start();
        chosen.join();
        if (whyNotPreset.isEmpty()) {
            return Finding.found(SUBJECT, "the JavaCPP preset");
        }
        return wanted.equals("preset")
                ? Finding.missing(SUBJECT, "the preset cannot be used: " + whyNotPreset, "unset " + VARIABLE)
                : Finding.found(SUBJECT, "java.lang.foreign (the preset is not used: " + whyNotPreset + ")");
    }

    @Override
    public void run() {
        try {
            chosen.complete(PresetBinding.load());
        } catch (NoClassDefFoundError absent) {
            fallBack("its jars are absent or cannot be loaded (" + absent.getMessage() + ")");
        } catch (IOException | RuntimeException | Error e) {
            fallBack(
                    e instanceof KilnException
                            ? String.valueOf(e.getMessage())
                            : rootCause(e).toString());
            LoggerFactory.getLogger(BindingChoice.class).debug("The CUDA preset did not load", e);
        }
    }

    private void fallBack(String reason) {
        whyNotPreset = reason;
        chosen.complete(foreign);
    }

    private static Throwable rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : rootCause(cause);
    }
}
