package dev.kiln.compiler.plugin;

import dev.kiln.target.internal.Providers;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.ObjectReader;
import dev.kiln.target.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The providers of one service that loaded, and why each of the others did not. */
record Services<S>(List<S> providers, List<String> failures) {
    static <S> Services<S> load(Class<S> service, ClassLoader loader) {
        List<S> providers = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (S provider : Providers.load(ServiceLoader.load(service, loader), failures)) {
            String refusal = refusal(provider);
            if (refusal == null) {
                providers.add(provider);
            } else {
                failures.add(provider.getClass().getName() + " " + refusal);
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
