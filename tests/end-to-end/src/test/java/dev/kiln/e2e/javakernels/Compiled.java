package dev.kiln.e2e.javakernels;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestTag;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Marks a test of what a compile refuses, warns of or generates. The device {@code jvm} compiles nothing. */
@Tag("compiled")
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Compiled {
    /** Leaves such tests out of the classes that are tagged {@code jvm}. A skip would mean that a tool is missing. */
    final class Filter implements PostDiscoveryFilter {
        @Override
        public FilterResult apply(TestDescriptor test) {
            return FilterResult.includedIf(
                    !test.getTags().containsAll(List.of(TestTag.create("compiled"), TestTag.create("jvm"))));
        }
    }
}
