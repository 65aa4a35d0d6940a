package dev.kiln.compiler.cache;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.plugin.PluginFaults;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.codec.Encoder;
import dev.kiln.target.codec.Option;
import dev.kiln.target.codec.Option.Effect;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import dev.kiln.target.store.DiskStore;
import dev.kiln.target.tool.Fingerprints;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that decides a job's result. Keys are compared whole. */
final class Key {
    private final byte[] bytes;
    private final int hash;

    private Key(byte[] bytes) {
        this.bytes = bytes;
        hash = Long.hashCode(DiskStore.hash(bytes));
    }

    static Key of(Job job) {
        var out = new Encoder();
        out.text(Fingerprints.ofCode(Key.class));
        out.text(Fingerprints.ofCode(Target.class));
        fingerprints(out, job);
        out.attribute(job.attribute());
        Option.write(out, withLibraryContents(job.options()), Effect.RESULT);
        source(out, job);
        for (Path file : namedFiles(job)) {
            out.bytes(Content.of(file));
        }
        return new Key(out.toBytes());
    }

    /** A library counts by its language and content, wherever it was read from. */
    private static CompileOptions withLibraryContents(CompileOptions options) {
        List<KernelModule> contents = new ArrayList<>();
        for (KernelModule library : options.libraries()) {
            contents.add(KernelModule.of(library.language(), "", Content.of(library.bytes())));
        }
        return options.withLibraries(contents);
    }

    /** Returns this key narrowed to requests that would also fail alike: the same name, under the same limits. */
    Key withCircumstances(Job job) {
        var out = new Encoder();
        out.bytes(bytes);
        out.text(job.module().name());
        Option.write(out, job.options(), Effect.FAILURE);
        return new Key(out.toBytes());
    }

    /** Returns the files that the target links, and those that a tool option may name. */
    static List<Path> namedFiles(Job job) {
        List<Path> files = new ArrayList<>();
        for (String file : job.attribute().values(TargetAttribute.LINK)) {
            try {
                files.add(Path.of(file));
            } catch (InvalidPathException e) {
                throw new InvalidTargetException("link=" + file + " is not a file name: " + e.getReason());
            }
        }
        for (String option : job.options().toolOptions()) {
            addPaths(option, files);
        }
        return files;
    }

    /** Tools run in an empty folder, so only absolute paths count: {@code /f}, {@code @/f}, {@code -x=/f,/g}. */
    private static void addPaths(String option, List<Path> files) {
        for (int start = option.indexOf('/'); start >= 0; ) {
            int comma = option.indexOf(',', start);
            try {
                files.add(Path.of(option.substring(start, comma < 0 ? option.length() : comma)));
            } catch (InvalidPathException notAFile) {
                return;
            }
            start = comma < 0 ? -1 : option.indexOf('/', comma);
        }
    }

    private static void fingerprints(Encoder out, Job job) {
        Object asked = job.target();
        try {
            out.text(job.target().fingerprint(job.attribute(), job.options()));
            Frontend frontend = job.frontend();
            if (frontend != null) {
                asked = frontend;
                out.text(frontend.fingerprint(job.options()));
            }
        } catch (RuntimeException | Error e) {
            throw PluginFaults.blame(asked, job, e);
        }
    }

    /** A front end may use the name and the folder ({@code __FILE__}, includes), and bitcode and line information record the name. */
    private static void source(Encoder out, Job job) {
        KernelModule module = job.module();
        boolean placeMatters = job.frontend() != null
                || job.options().format() == Format.OFFLOAD
                || job.options().lineInfo();
        out.text(module.language());
        out.text(placeMatters ? module.name() : "");
        out.lists((placeMatters ? module : module.withOption(ModuleKeys.FOLDER, List.of())).options());
        out.bytes(Content.of(module.bytes()));
    }

    int size() {
        return bytes.length;
    }

    byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
