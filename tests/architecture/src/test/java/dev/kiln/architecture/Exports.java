package dev.kiln.architecture;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells exported classes from hidden ones. */
final class Exports {
    private static final Set<String> PACKAGES = ApiListing.modules().stream()
            .flatMap(module -> ApiListing.exportedPackages(module.descriptor()).stream())
            .collect(Collectors.toSet());

    private Exports() {}

    /** Returns whether a class is, or is nested in, a public one of a package that is exported to everyone. */
    static boolean contain(JavaClass type) {
        return type.getEnclosingClass()
                .map(Exports::contain)
                .orElseGet(() ->
                        type.getModifiers().contains(JavaModifier.PUBLIC) && PACKAGES.contains(type.getPackageName()));
    }
}
