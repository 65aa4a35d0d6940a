package dev.kiln.target.codec;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The one list of compile options. {@link CompileOptions} keeps its values under these keys, and cache keys and requests
 * to a child process are written from them. A new one does not compile until both switches have its case.
 */
public enum Option {
    FORMAT(Effect.RESULT),
    OPT_LEVEL(Effect.RESULT),
    TOOLKIT(Effect.RESULT),
    LIBRARIES(Effect.RESULT),
    ASSEMBLER(Effect.RESULT),
    TOOL_OPTIONS(Effect.RESULT),
    BARE_POINTERS(Effect.RESULT),
    CHECKS(Effect.RESULT),
    LINE_INFO(Effect.RESULT),
    ISOLATE(Effect.FAILURE),
    TIMEOUT(Effect.FAILURE),
    MEMORY_LIMIT(Effect.FAILURE),
    CACHE(Effect.NONE),
    STAGE_LISTENERS(Effect.NONE),
    TIME_LISTENER(Effect.NONE);

    /** What an option can change about a compile. */
    public enum Effect {
        /** The object that is made, so the option is part of the cache's key. */
        RESULT,
        /** Only whether and how the compile fails. */
        FAILURE,
        /** Neither, and the option stays in the caller's process. */
        NONE
    }

    private final Effect effect;

    Option(Effect effect) {
        this.effect = effect;
    }

    /** Writes the options that have an effect. */
    public static void write(Encoder out, CompileOptions options, Effect effect) {
        for (Option option : values()) {
            if (option.effect == effect) {
                var _ = option.writeValue(out, options);
            }
        }
    }

    /** Returns the options with those set that {@link #write} wrote for an effect. */
    public static CompileOptions read(Decoder in, CompileOptions options, Effect effect) {
        CompileOptions result = options;
        for (Option option : values()) {
            if (option.effect == effect) {
                result = option.readValue(in, result);
            }
        }
        return result;
    }

    private Encoder writeValue(Encoder out, CompileOptions options) {
        return switch (this) {
            case FORMAT ->
                out.flag(options.isFormatExplicit()).text(options.format().name());
            case OPT_LEVEL -> out.int32(options.optLevel());
            case TOOLKIT ->
                out.text(options.toolkit().isPresent() ? options.toolkit().get().toString() : "");
            case LIBRARIES -> writeModules(out, options.libraries());
            case ASSEMBLER -> out.text(options.assembler());
            case TOOL_OPTIONS -> out.texts(options.toolOptions());
            case BARE_POINTERS -> out.flag(options.barePointers());
            case CHECKS -> out.flag(options.checks());
            case LINE_INFO -> out.flag(options.lineInfo());
            case ISOLATE -> out.flag(options.isolate());
            case TIMEOUT -> out.int64(NANOSECONDS.convert(options.timeout().orElse(Duration.ZERO)));
            case MEMORY_LIMIT -> out.int64(options.memoryLimit());
            case CACHE, STAGE_LISTENERS, TIME_LISTENER -> out;
        };
    }

    private CompileOptions readValue(Decoder in, CompileOptions options) {
        return switch (this) {
            case FORMAT -> {
                boolean explicit = in.flag();
                Format format = Format.valueOf(in.text());
                yield explicit ? options.withFormat(format) : options;
            }
            case OPT_LEVEL -> options.withOptLevel(in.int32());
            case TOOLKIT -> {
                String folder = in.text();
                yield folder.isEmpty() ? options : options.withToolkit(Path.of(folder));
            }
            case LIBRARIES -> options.withLibraries(readModules(in));
            case ASSEMBLER -> options.withAssembler(in.text());
            case TOOL_OPTIONS -> options.withToolOptions(in.texts());
            case BARE_POINTERS -> options.withBarePointers(in.flag());
            case CHECKS -> options.withChecks(in.flag());
            case LINE_INFO -> options.withLineInfo(in.flag());
            case ISOLATE -> options.withIsolate(in.flag());
            case TIMEOUT -> {
                long nanos = in.int64();
                yield nanos == 0 ? options : options.withTimeout(Duration.ofNanos(nanos));
            }
            case MEMORY_LIMIT -> options.withMemoryLimit(in.int64());
            case CACHE, STAGE_LISTENERS, TIME_LISTENER -> options;
        };
    }

    private static Encoder writeModules(Encoder out, List<KernelModule> modules) {
        out.int32(modules.size());
        for (KernelModule module : modules) {
            out.module(module);
        }
        return out;
    }

    private static List<KernelModule> readModules(Decoder in) {
        List<KernelModule> modules = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            modules.add(in.module());
        }
        return modules;
    }
}
