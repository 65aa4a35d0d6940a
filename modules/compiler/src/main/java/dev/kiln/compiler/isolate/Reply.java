package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Product;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KilnException;
import dev.kiln.target.Stage;
import dev.kiln.target.StageListener;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TimeListener;
import dev.kiln.target.codec.Decoder;
import dev.kiln.target.codec.Encoder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A child's answer: stages and step times as they happen, so that they outlive a crash, and then the outcome. */
final class Reply implements StageListener, TimeListener {
    private enum Kind {
        STAGE,
        STEP,
        PRODUCT,
        DIAGNOSTICS,
        CRASH,
        INVALID_TARGET,
        INVALID_BINARY,
        NO_CHILD,
        OTHER_FAILURE
    }

    private final OutputStream file;

    Reply(OutputStream file) {
        this.file = file;
    }

    @Override
    public void onStage(Stage stage, TargetAttribute target, String text) {
        Encoder out = message(Kind.STAGE);
        out.text(stage.name());
        out.attribute(target);
        out.text(text);
        append(out);
    }

    @Override
    public void onStep(String step, TargetAttribute target, Duration time) {
        Encoder out = message(Kind.STEP);
        out.text(step);
        out.attribute(target);
        out.int64(time.toNanos());
        append(out);
    }

    void succeed(Product product) {
        Encoder out = message(Kind.PRODUCT);
        out.object(product.object());
        out.texts(product.dependencies().stream().map(Path::toString).toList());
        out.texts(product.present().stream().map(Path::toString).toList());
        append(out);
    }

    void fail(KilnException failure) {
        Kind kind = switch (failure) {
            case CompilerCrashException _ -> Kind.CRASH;
            case CompileException _ -> Kind.DIAGNOSTICS;
            case InvalidTargetException _ -> Kind.INVALID_TARGET;
            case InvalidBinaryException _ -> Kind.INVALID_BINARY;
            case NoChildException _ -> Kind.NO_CHILD;
            default -> Kind.OTHER_FAILURE;
        };
        Encoder out = message(kind);
        if (kind == Kind.DIAGNOSTICS) {
            diagnostics(out, ((CompileException) failure).diagnostics());
        } else {
            out.text(String.valueOf(failure.getMessage()));
        }
        append(out);
    }

    /** Calls the listeners, then returns or throws the outcome. Returns null if the child did not get that far. */
    static @Nullable Product replay(byte[] reply, CompileOptions options) {
        var in = new Decoder(reply);
        try {
            while (true) {
                switch (Kind.valueOf(in.text())) {
                    case STAGE -> {
                        Stage stage = Stage.valueOf(in.text());
                        Objects.requireNonNull(options.stageListeners().get(stage))
                                .onStage(stage, in.attribute(), in.text());
                    }
                    case STEP ->
                        options.timeListener()
                                .orElse((_, _, _) -> {})
                                .onStep(in.text(), in.attribute(), Duration.ofNanos(in.int64()));
                    case PRODUCT -> {
                        return new Product(in.object(), paths(in), paths(in));
                    }
                    case DIAGNOSTICS -> throw new CompileException(diagnostics(in));
                    case CRASH -> throw new CompilerCrashException(in.text());
                    case INVALID_TARGET -> throw new InvalidTargetException(in.text());
                    case INVALID_BINARY -> throw new InvalidBinaryException(in.text());
                    case NO_CHILD -> throw new NoChildException(in.text());
                    case OTHER_FAILURE -> throw new KilnException(in.text());
                }
            }
        } catch (BufferUnderflowException cutShort) {
            return null;
        }
    }

    private static List<Path> paths(Decoder in) {
        return in.texts().stream().map(Path::of).toList();
    }

    private static void diagnostics(Encoder out, List<Diagnostic> diagnostics) {
        out.int32(diagnostics.size());
        for (Diagnostic diagnostic : diagnostics) {
            out.flag(diagnostic.isError());
            out.text(diagnostic.message());
            out.flag(diagnostic.file().isPresent());
            if (diagnostic.file().isPresent()) {
                out.text(diagnostic.file().get());
                out.int32(diagnostic.line());
                out.int32(diagnostic.column());
            }
        }
    }

    private static List<Diagnostic> diagnostics(Decoder in) {
        List<Diagnostic> diagnostics = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            Diagnostic diagnostic = in.flag() ? Diagnostic.error(in.text()) : Diagnostic.warning(in.text());
            diagnostics.add(in.flag() ? diagnostic.at(in.text(), in.int32(), in.int32()) : diagnostic);
        }
        return diagnostics;
    }

    private static Encoder message(Kind kind) {
        var out = new Encoder();
        out.text(kind.name());
        return out;
    }

    private synchronized void append(Encoder message) {
        try {
            file.write(message.toBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
