package dev.kiln.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandleProxies;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A target whose code is its source with a heading. Some sources are orders to misbehave. */
public abstract class FakeTarget implements Target {
    static final AtomicInteger COMPILES = new AtomicInteger();
    static final Duration SLOW_START = Duration.ofSeconds(4);
    private static final AtomicBoolean STARTED = new AtomicBoolean();
    static volatile Runnable duringCompile = () -> {};
    static volatile String toolVersion = "1";

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public List<String> chips() {
        return List.of();
    }

    @Override
    public List<TargetOption> options() {
        return List.of(
                TargetOption.key("O", ""),
                TargetOption.flag("fast-math", ""),
                TargetOption.key("abi", "", "5", "6"),
                TargetOption.list("link", ""));
    }

    @Override
    public Set<Format> formats() {
        return Set.of(Format.ASSEMBLY, Format.BINARY);
    }

    @Override
    public Set<PortableOperation> portableOperations() {
        return Set.of();
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        return attribute.chip().isEmpty() && !chips().isEmpty() ? attribute.withChip(chips().getFirst()) : attribute;
    }

    @Override
    public String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return toolVersion;
    }

    @Override
    public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        COMPILES.incrementAndGet();
        duringCompile.run();
        if (options.assembler().equals("slow-start") && !STARTED.getAndSet(true)) {
            new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, SLOW_START.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        StepTimer timer = StepTimer.start(attribute, options);
        options.stageListeners().forEach((stage, listener) -> listener.onStage(stage, attribute, module.text()));
        timer.finished("emit");
        String text = obey(module, attribute, options);
        Serialized code = Serialized.of(options.format(), (attribute + " " + text).getBytes(UTF_8))
                .withKernels(List.of(KernelSignature.of("k", Parameter.parseList("i32, ptr"))));
        return text.equals("warn")
                ? code.withWarnings(List.of(Diagnostic.warning("odd").at(module.name(), 1, 0)))
                : code;
    }

    @SuppressWarnings("InfiniteRecursion")
    private static String obey(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        if (module.text().startsWith("tool ")) {
            // A tool with a child of its own, which writes the child's id and its own folder to the named file.
            String script = "sleep 600 & echo \"$! $PWD\" > \"$0.part\"; mv \"$0.part\" \"$0\"; wait";
            try (var folder = ScratchFolder.create()) {
                String report = module.text().substring("tool ".length()) + "/" + attribute.name();
                return ToolRun.run(Path.of("/bin/sh"), List.of("-c", script, report), folder, options);
            }
        }
        switch (module.text()) {
            case "pid" -> {
                return Long.toString(ProcessHandle.current().pid());
            }
            case "echo" -> {
                return List.of(
                                module.name(),
                                module.options(),
                                options.format(),
                                options.optLevel(),
                                options.assembler(),
                                options.isFormatExplicit(),
                                options.toolkit(),
                                options.toolOptions(),
                                options.barePointers(),
                                options.checks(),
                                options.libraries().stream()
                                        .map(KernelModule::text)
                                        .toList())
                        .toString();
            }
            case "error" ->
                throw new CompileException(
                        List.of(Diagnostic.error("bad").at(module.name(), 3, 7), Diagnostic.error("worse")));
            case "fatal" ->
                throw new CompilerCrashException(
                        "gave up in " + ProcessHandle.current().pid());
            case "bug" -> throw new IllegalStateException("oops");
            case "recurse" -> obey(module, attribute, options);
            case "noise" -> {
                byte[] noise = new byte[300_000];
                new Random(1).nextBytes(noise);
                System.out.writeBytes(noise);
                System.err.writeBytes(noise);
            }
            case "segv" -> crash();
            case "abort" -> abort();
            case "exit" -> {
                System.err.println("last words");
                Runtime.getRuntime().halt(7);
            }
            case "eat" -> {
                Arena.global().allocate(300L << 20).fill((byte) 1);
                hang();
            }
            case "hang" -> hang();
            default -> {}
        }
        return module.text();
    }

    @SuppressWarnings("restricted")
    private static void crash() {
        MemorySegment.ofAddress(8).reinterpret(8).set(ValueLayout.JAVA_LONG, 0, 1);
    }

    @SuppressWarnings("restricted")
    private static void abort() {
        Linker linker = Linker.nativeLinker();
        MethodHandleProxies.asInterfaceInstance(
                        Runnable.class,
                        linker.downcallHandle(linker.defaultLookup().findOrThrow("abort"), FunctionDescriptor.ofVoid()))
                .run();
    }

    private static void hang() {
        while (true) {
            LockSupport.park();
        }
    }
}
