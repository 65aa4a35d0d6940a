package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.codec.Decoder;
import dev.kiln.target.codec.Encoder;
import dev.kiln.target.codec.Option;
import dev.kiln.target.codec.Option.Effect;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import org.jspecify.annotations.Nullable;

/** A {@link Job} as it travels to a child process. */
final class Request {
    private Request() {}

    static byte[] encode(Job job) {
        var out = new Encoder();
        CompileOptions options = job.options();
        out.module(job.module());
        out.attribute(job.attribute());
        out.text(job.frontend() == null ? "" : job.frontend().id());
        Option.write(out, options, Effect.RESULT);
        Option.write(out, options, Effect.FAILURE);
        for (Stage stage : Stage.values()) {
            out.flag(options.stageListeners().containsKey(stage));
        }
        return out.toBytes();
    }

    /** Reads a job, whose listeners write to the reply. */
    static Job decode(byte[] request, Registry registry, Reply reply) {
        var in = new Decoder(request);
        KernelModule module = in.module();
        TargetAttribute attribute = in.attribute();
        Frontend frontend = frontend(registry, in.text());
        CompileOptions options = Option.read(in, CompileOptions.defaults(), Effect.RESULT);
        options = Option.read(in, options, Effect.FAILURE).withTimeListener(reply);
        for (Stage stage : Stage.values()) {
            if (in.flag()) {
                options = options.withStageListener(stage, reply);
            }
        }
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
}
