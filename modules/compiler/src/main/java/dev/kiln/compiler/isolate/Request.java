package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Decoder;
import dev.kiln.compiler.job.Encoder;
import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A {@link Job} as it travels to a child process. */
final class Request {
    private Request() {}

    static byte[] encode(Job job) {
        var out = new Encoder();
        CompileOptions options = job.options();
        module(out, job.module());
        out.attribute(job.attribute());
        out.text(job.frontend() == null ? "" : job.frontend().id());
        out.settings(options);
        out.number(options.libraries().size());
        for (KernelModule library : options.libraries()) {
            module(out, library);
        }
        for (Stage stage : Stage.values()) {
            out.flag(options.stageListeners().containsKey(stage));
        }
        out.number(TimeUnit.NANOSECONDS.convert(options.timeout().orElse(Duration.ZERO)));
        return out.toBytes();
    }

    /** Reads a job, whose listeners write to the reply. */
    static Job decode(byte[] request, Registry registry, Reply reply) {
        var in = new Decoder(request);
        KernelModule module = module(in);
        TargetAttribute attribute = in.attribute();
        Frontend frontend = frontend(registry, in.text());
        CompileOptions options = in.settings().withTimeListener(reply);
        List<KernelModule> libraries = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            libraries.add(module(in));
        }
        for (Stage stage : Stage.values()) {
            if (in.flag()) {
                options = options.withStageListener(stage, reply);
            }
        }
        options = options.withLibraries(libraries);
        long timeout = in.number();
        options = timeout == 0 ? options : options.withTimeout(Duration.ofNanos(timeout));
        Target target = registry.target(attribute.name());
        if (target == null) {
            throw absent(registry, attribute.name());
        }
        return new Job(module, frontend, target, attribute, options);
    }

    private static @Nullable Frontend frontend(Registry registry, String id) {
        if (id.isEmpty()) {
            return null;
        }
        for (Frontend frontend : registry.frontends()) {
            if (frontend.id().equals(id)) {
                return frontend;
            }
        }
        throw absent(registry, id);
    }

    private static NoChildException absent(Registry registry, String id) {
        return new NoChildException("it does not find the plug-in '" + id + "'" + registry.failureNote());
    }

    private static void module(Encoder out, KernelModule module) {
        out.text(module.language());
        out.text(module.name());
        out.bytes(module.bytes());
        out.lists(module.options());
    }

    private static KernelModule module(Decoder in) {
        KernelModule module = KernelModule.of(in.text(), in.text(), in.bytes());
        for (var option : in.lists().entrySet()) {
            module = module.withOption(option.getKey(), option.getValue());
        }
        return module;
    }
}
