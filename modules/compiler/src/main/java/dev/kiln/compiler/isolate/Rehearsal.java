package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Compiles a trivial kernel in a child before a job's clock starts, so that the job is not charged for loading classes and
 * libraries or for unpacking tools. It runs none of the user's code, which might never end.
 */
final class Rehearsal {
    private static final KernelModule IR = KernelModule.of(
            "ll", "sample.ll", "define void @k(ptr %p) \"kiln.kernel\" { store i32 1, ptr %p ret void }");

    /** A tool that hangs must not hold the job up for long. */
    private static final Duration TOOL_LIMIT = Duration.ofSeconds(2);

    private final Set<List<?>> done = new HashSet<>();

    /** Rehearses, unless this child has done so with the same plug-ins and tools. */
    void before(Job job) {
        CompileOptions wanted = job.options();
        String language = job.module().language();
        if (!done.add(List.of(language, job.target().id(), wanted.format(), wanted.assembler(), wanted.toolkit()))) {
            return;
        }
        CompileOptions options = CompileOptions.defaults()
                .withFormat(wanted.format())
                .withAssembler(wanted.assembler())
                .withTimeout(TOOL_LIMIT);
        options = wanted.toolkit().map(options::withToolkit).orElse(options);
        TargetAttribute attribute = job.attribute().with(TargetAttribute.LINK, List.of());
        if (job.target().languages().contains(IR.language())) {
            attempt(new Job(IR, null, job.target(), attribute, options));
        }
        Frontend frontend = job.frontend();
        Optional<KernelModule> sample = frontend == null ? Optional.empty() : frontend.sample(job.module());
        if (sample.isPresent()) {
            attempt(new Job(sample.get(), frontend, job.target(), attribute, options));
        }
    }

    private static void attempt(Job sample) {
        try {
            var _ = sample.run();
        } catch (KilnException reportedByTheJob) {
            // If the fault matters, the job meets it too, and names the user's module.
        }
    }
}
