package dev.kiln.target.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.codec.Option.Effect;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An option that the cache's key or a child's request left out would give stale or different code. */
class OptionTest {
    private static final CompileOptions DEFAULTS = CompileOptions.defaults();
    private static final Map<String, CompileOptions> CHANGED = Map.ofEntries(
            Map.entry("withFormat", DEFAULTS.withFormat(Format.FATBIN)),
            Map.entry("withOptLevel", DEFAULTS.withOptLevel(1)),
            Map.entry("withToolkit", DEFAULTS.withToolkit(Path.of("toolkit"))),
            Map.entry(
                    "withLibraries",
                    DEFAULTS.withLibraries(
                            List.of(KernelModule.of("ll", "a", "; a").withDefine("A")))),
            Map.entry("withAssembler", DEFAULTS.withAssembler("other")),
            Map.entry("withToolOptions", DEFAULTS.withToolOptions(List.of("-v", ""))),
            Map.entry("withBarePointers", DEFAULTS.withBarePointers(false)),
            Map.entry("withChecks", DEFAULTS.withChecks(false)),
            Map.entry("withLineInfo", DEFAULTS.withLineInfo(!DEFAULTS.lineInfo())),
            Map.entry("withIsolate", DEFAULTS.withIsolate(true)),
            Map.entry("withTimeout", DEFAULTS.withIsolate(true).withTimeout(Duration.ofSeconds(5))),
            Map.entry("withMemoryLimit", DEFAULTS.withMemoryLimit(1L << 40)),
            Map.entry("withCache", DEFAULTS.withCache(false)),
            Map.entry("withStageListener", DEFAULTS.withStageListener(Stage.ISA, (_, _, _) -> {})),
            Map.entry("withTimeListener", DEFAULTS.withTimeListener((_, _, _) -> {})));
    private static final Set<String> LIMITS = Set.of("withIsolate", "withTimeout", "withMemoryLimit");
    private static final Set<String> LOCAL = Set.of("withCache", "withStageListener", "withTimeListener");

    @Test
    void everyOptionIsListedAndTried() {
        assertThat(Stream.of(CompileOptions.class.getMethods())
                        .map(Method::getName)
                        .filter(name -> name.startsWith("with")))
                .containsExactlyInAnyOrderElementsOf(CHANGED.keySet())
                .hasSameSizeAs(Option.values());
        assertThat(Stream.of(CompileOptions.class.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers())))
                .extracting(Field::getName)
                .containsExactly("values");
        assertThat(Set.copyOf(CHANGED.values())).hasSize(CHANGED.size()).doesNotContain(DEFAULTS);
    }

    @Test
    void anOptionIsInTheKeyUnlessItCannotChangeTheResult() {
        CHANGED.forEach((name, options) -> assertThat(
                        Arrays.equals(bytes(options, Effect.RESULT), bytes(DEFAULTS, Effect.RESULT)))
                .as(name)
                .isEqualTo(LIMITS.contains(name) || LOCAL.contains(name)));
    }

    @Test
    void anOptionReachesAChildUnlessItIsLocal() {
        CHANGED.forEach((name, options) -> {
            CompileOptions received = DEFAULTS;
            for (Effect effect : Effect.values()) {
                received = Option.read(new Decoder(bytes(options, effect)), received, effect);
            }
            assertThat(received).as(name).isEqualTo(LOCAL.contains(name) ? DEFAULTS : options);
        });
    }

    private static byte[] bytes(CompileOptions options, Effect effect) {
        var out = new Encoder();
        Option.write(out, options, effect);
        return out.toBytes();
    }
}
