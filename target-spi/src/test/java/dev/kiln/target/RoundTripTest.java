package dev.kiln.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RoundTripTest {
    /** Held, so that its level lasts: jqwik notes at INFO that there are more edge cases than tries. */
    private static final Logger JQWIK = Logger.getLogger("net.jqwik");

    static {
        JQWIK.setLevel(Level.WARNING);
    }

    @Property(seed = "1", tries = 300)
    void aTargetSurvivesBothSpellings(@ForAll("targets") TargetAttribute target) {
        assertThat(TargetAttribute.parse(target.toString())).isEqualTo(target);
        assertThat(TargetAttribute.parse(target.toMlir(target.name()))).isEqualTo(target);
    }

    @Property(seed = "1", tries = 100)
    void aBinarySurvivesItsFile(@ForAll("targets") TargetAttribute target, @ForAll Format format, @ForAll byte[] code) {
        var kernel = KernelSignature.of("k", List.of(Parameter.pointer())).withName(target.toString());
        GpuBinary binary = GpuBinary.of("b", List.of(GpuObject.of(target, format, code, List.of(kernel))))
                .withProperties(Map.of("key", target.toString()));

        assertThat(GpuBinary.fromBytes(binary.toBytes())).isEqualTo(binary);
    }

    @Provide
    Arbitrary<TargetAttribute> targets() {
        Arbitrary<List<String>> texts = Arbitraries.strings()
                .withChars("aZ9 ,=\"\\\n\t<>[]{}#:/.\u00e9\u4e2d")
                .ofMaxLength(8)
                .list()
                .ofMaxSize(3);
        return Combinators.combine(
                        Arbitraries.of("nvptx", "rocdl", "spirv"),
                        Arbitraries.of("", "sm_90a", "gfx90a:sramecc+:xnack-", "gfx11-generic"),
                        Arbitraries.integers().between(0, 3),
                        Arbitraries.of(true, false),
                        texts,
                        texts)
                .as((name, chip, level, flag, links, options) -> TargetAttribute.of(name, chip)
                        .with("O", level.toString())
                        .withFlag("finite-only", flag)
                        .with("link", links)
                        .with("tool-options", options));
    }
}
