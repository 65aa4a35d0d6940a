package dev.kiln.runtime.device;

import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import org.jspecify.annotations.Nullable;

/** A driver, and its devices, which it is asked for only once. Safe for many threads at once. */
public final class InstalledDriver {
    public final Driver driver;
    private @Nullable Discovery discovery;

    public InstalledDriver(Driver driver) {
        this.driver = driver;
    }

    public synchronized Discovery discovery() {
        if (discovery == null) {
            try {
                discovery = driver.discover();
            } catch (RuntimeException | LinkageError e) {
                discovery = Discovery.unusable(driver.getClass().getName() + " failed: " + e);
            }
        }
        return discovery;
    }
}
