package dev.kiln.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.ObjectReader;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The plug-ins of these tests. The first five are installed; a test adds the others through a class loader. */
public final class Fakes {
    static final TargetAttribute ALPHA = TargetAttribute.parse("alpha");
    static final CompileOptions DEFAULTS = CompileOptions.defaults();

    private Fakes() {}

    static KernelModule ir(String text) {
        return KernelModule.of("ll", "k.ll", text);
    }

    static List<TargetAttribute> targets(String... texts) {
        return Stream.of(texts).map(TargetAttribute::parse).toList();
    }

    static String code(GpuBinary binary) {
        return String.join(
                "|",
                binary.objects().stream()
                        .map(object -> new String(object.bytes(), UTF_8))
                        .toList());
    }

    static Compiler compiler(Path cache) {
        return Compiler.create(Fakes.class.getClassLoader(), DiskCache.in(cache));
    }

    public static final class Alpha extends FakeTarget {
        @Override
        public String id() {
            return "alpha";
        }

        @Override
        public Optional<String> mlirDialect() {
            return Optional.of("aa");
        }

        @Override
        public List<String> chips() {
            return List.of("a_90", "a_90a", "generic");
        }

        @Override
        public Set<String> languages() {
            return Set.of("ll", "asm");
        }
    }

    public static final class Beta2 extends FakeTarget {
        @Override
        public String id() {
            return "beta2";
        }
    }

    /** Its source is the name of a file to include, and then any targets. */
    public static final class Includes implements Frontend {
        @Override
        public String id() {
            return "includes";
        }

        @Override
        public Set<String> languages() {
            return Set.of("inc");
        }

        @Override
        public List<TargetAttribute> attachedTargets(KernelModule module) {
            return module.text().lines().skip(1).map(TargetAttribute::parse).toList();
        }

        @Override
        public Translation translate(
                KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
            Path header = Path.of(module.text().lines().findFirst().orElseThrow());
            try {
                byte[] text = Files.exists(header) ? Files.readAllBytes(header) : "absent".getBytes(UTF_8);
                return Translation.of(module.withSource("ll", text)).withDependencies(List.of(header));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static final class AlphaReader extends Reader {
        public AlphaReader() {
            super("alpha:a_90a");
        }
    }

    public static final class BetaReader extends Reader {
        public BetaReader() {
            super("beta2");
        }
    }

    abstract static class Reader implements ObjectReader {
        private final String target;

        Reader(String target) {
            this.target = target;
        }

        @Override
        public Set<String> languages() {
            return Set.of("asm", "obj");
        }

        @Override
        public List<GpuObject> read(KernelModule file) {
            if (!file.text().startsWith(target)) {
                throw new InvalidBinaryException(file + " is not for " + target);
            }
            var kernel = KernelSignature.of("k", Parameter.parseList("ptr, ptr, i64, i64, i64"));
            return List.of(GpuObject.of(TargetAttribute.parse(target), Format.BINARY, file.bytes(), List.of(kernel)));
        }
    }

    public static final class SecondAlpha extends FakeTarget {
        @Override
        public String id() {
            return "alpha";
        }
    }

    public static final class FromTheFuture extends FakeTarget {
        @Override
        public String id() {
            return "future";
        }

        @Override
        public int spiVersion() {
            return 99;
        }
    }

    public static final class Broken extends FakeTarget {
        public Broken() {
            throw new UnsatisfiedLinkError("no libbroken");
        }

        @Override
        public String id() {
            return "broken";
        }
    }

    public static final class Extra extends FakeTarget {
        @Override
        public String id() {
            return "extra";
        }
    }
}
