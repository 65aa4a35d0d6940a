package dev.kiln.runtime.code;

import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.Providers;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.ObjectReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What a device must know of source languages, which it learns from the plug-ins that read them. Safe for many threads. */
final class Languages {
    static final String KILN_FILE = "kiln";

    /** The language of {@link KernelModule#ofMethod}, whose code may be prebuilt and have no front end installed. */
    private static final String METHOD = "class";

    /** The SPI defines these itself, so a program that uses no other loads no plug-in for them. */
    private static final Set<String> BUILT_IN = Set.of("ll", "bc", METHOD, KILN_FILE);

    private final @Nullable ClassLoader loader;
    private final Set<String> selfContained = new HashSet<>();
    private final Set<String> selectedByFrontend = new HashSet<>();
    private boolean asked;

    Languages(@Nullable ClassLoader loader) {
        this.loader = loader;
    }

    /** Returns whether a module depends on no file that it does not name in an option. */
    boolean isSelfContained(KernelModule module) {
        String language = module.language();
        // A class file uses the classes around it.
        if (language.equals(METHOD) && !module.option(ModuleKeys.FOLDER).isEmpty()) {
            return false;
        }
        return BUILT_IN.contains(language) || pluginsList(selfContained, language);
    }

    /** Returns whether this language's front end picks the kernel that a module names. */
    boolean selectsKernel(String language) {
        return BUILT_IN.contains(language) ? language.equals(METHOD) : pluginsList(selectedByFrontend, language);
    }

    private synchronized boolean pluginsList(Set<String> languages, String language) {
        if (!asked) {
            asked = true;
            askPlugins();
        }
        return languages.contains(language);
    }

    /** A broken plug-in is passed over here, and reported by whatever tries to read or compile with it. */
    private void askPlugins() {
        List<String> broken = new ArrayList<>();
        for (ObjectReader reader : Providers.load(ServiceLoader.load(ObjectReader.class, loader), broken)) {
            try {
                selfContained.addAll(reader.languages());
            } catch (RuntimeException | LinkageError e) {
                broken.add(e.toString());
            }
        }
        for (Frontend frontend : Providers.load(ServiceLoader.load(Frontend.class, loader), broken)) {
            try {
                selfContained.addAll(frontend.selfContainedLanguages());
                if (frontend.selectsKernel()) {
                    selectedByFrontend.addAll(frontend.languages());
                }
            } catch (RuntimeException | LinkageError e) {
                broken.add(e.toString());
            }
        }
        if (!broken.isEmpty()) {
            LoggerFactory.getLogger(Languages.class).debug("Some plug-ins did not tell their languages: {}", broken);
        }
    }
}
