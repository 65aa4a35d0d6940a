package dev.kiln.compiler.plugin;

import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.ObjectReader;
import dev.kiln.target.spi.Target;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The providers of one service that loaded, and why each of the others did not. */
record Services<S>(List<S> providers, List<String> failures) {
    /** A service file that cannot be read may fail again at every attempt to move past it. */
    private static final int MAX_FAILURES = 100;

    static <S> Services<S> load(Class<S> service, ClassLoader loader) {
        List<S> providers = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        Iterator<S> found = ServiceLoader.load(service, loader).iterator();
        while (failures.size() < MAX_FAILURES) {
            try {
                if (!found.hasNext()) {
                    break;
                }
                S provider = found.next();
                String refusal = refusal(provider);
                if (refusal == null) {
                    providers.add(provider);
                } else {
                    failures.add(provider.getClass().getName() + " " + refusal);
                }
            } catch (ServiceConfigurationError | LinkageError e) {
                failures.add(e.getCause() == null ? e.toString() : e.getMessage() + ": " + e.getCause());
            }
        }
        return new Services<>(List.copyOf(providers), List.copyOf(failures));
    }

    /** Calls what is asked of every provider on each compile, so that a broken one cannot fail another's work. */
    private static @Nullable String refusal(Object provider) {
        try {
            switch (provider) {
                case Target target -> {
                    if (target.spiVersion() > Target.SPI_VERSION) {
                        return "needs SPI version " + target.spiVersion() + ", and this Kiln has version "
                                + Target.SPI_VERSION;
                    }
                    Objects.requireNonNull(target.id(), "id() is null");
                    Objects.requireNonNull(target.mlirDialect(), "mlirDialect() is null");
                    Objects.requireNonNull(target.chips(), "chips() is null");
                    Objects.requireNonNull(target.languages(), "languages() is null");
                }
                case Frontend frontend -> {
                    Objects.requireNonNull(frontend.id(), "id() is null");
                    Objects.requireNonNull(frontend.languages(), "languages() is null");
                }
                case ObjectReader reader -> Objects.requireNonNull(reader.languages(), "languages() is null");
                default -> throw new IllegalArgumentException("it provides no service of the compiler's");
            }
            return null;
        } catch (RuntimeException | LinkageError e) {
            return "failed: " + e;
        }
    }
}
