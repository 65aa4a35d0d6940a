package dev.kiln.jvm.schedule;

import dev.kiln.jvm.data.Instances;
import dev.kiln.jvm.data.World;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.OwnKernels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Words the failures of a launch. */
public final class Failures {
    private static final int MOST_PLACES = 8;

    private Failures() {}

    /**
     * Returns an exception of the class that a thread threw, with its stack, and a message that names the place and the
     * thread as on any device. One that is checked, or cannot be made again, becomes a cause.
     */
    static Throwable located(Throwable thrown, String thread) {
        List<StackTraceElement> stack = inKernel(thrown.getStackTrace());
        String text = thrown.getMessage();
        if (thrown instanceof AssertionError) {
            text = "assertion failed" + (text == null ? "" : ": " + text);
        }
        String message = Objects.requireNonNullElse(text, "thrown") + blame(stack) + ", " + thread;
        if (thrown.getStackTrace().length == 0) {
            message +=
                    ". The JIT drops the stack of a failure that recurs, unless given -XX:-OmitStackTraceInFastThrow";
        }
        Throwable again = remade(thrown, message);
        again.setStackTrace(stack.toArray(new StackTraceElement[0]));
        if (again instanceof RuntimeException || again instanceof Error) {
            return again;
        }
        var wrapped = new KilnException(again.toString(), again);
        wrapped.setStackTrace(again.getStackTrace());
        return wrapped;
    }

    /** Returns the words that name the calling thread's place in its kernel. */
    static String here() {
        return blame(inKernel(new Throwable().getStackTrace()));
    }

    private static String blame(List<StackTraceElement> stack) {
        return stack.stream()
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun)\\..*"))
                // The first frame of the user's, or in a pipeline's own kernel, simply the first.
                .sorted(Comparator.comparing(frame -> OwnKernels.includes(frame.getClassName())))
                .findFirst()
                .map(frame -> " at " + place(frame))
                .orElse("");
    }

    private static Throwable remade(Throwable thrown, String message) {
        try {
            Throwable again = thrown instanceof AssertionError
                    ? new AssertionError(message)
                    : thrown instanceof MatchException
                            ? new MatchException(message, thrown.getCause())
                            : thrown.getClass().getConstructor(String.class).newInstance(message);
            return thrown.getCause() == null || again.getCause() != null ? again : again.initCause(thrown.getCause());
        } catch (ReflectiveOperationException | IllegalStateException _) {
            return new KilnException(thrown.getClass().getName() + ": " + message, thrown);
        }
    }

    /** Returns the frames from the kernel's method up to the last before a call into the device. */
    private static List<StackTraceElement> inKernel(StackTraceElement[] stack) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (frame.getClassName().equals(GpuThread.class.getName())
                    && frame.getMethodName().equals("run")) {
                break;
            }
            frames.add(frame);
        }
        while (!frames.isEmpty() && World.isDevice(frames.getLast().getClassName())) {
            frames.removeLast();
        }
        int first = frames.size();
        while (first > 0 && !World.isDevice(frames.get(first - 1).getClassName())) {
            first--;
        }
        return frames.subList(first, frames.size());
    }

    static String place(StackTraceElement frame) {
        return Objects.requireNonNullElse(
                        frame.getFileName(), frame.getClassName().replaceFirst(".*\\.", "") + ".class")
                + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "");
    }

    /** Returns an error that lists where threads wait. */
    static KilnException stuck(String problem, List<GpuThread> threads, String remedy) {
        Map<List<StackTraceElement>, List<GpuThread>> byPlace = new LinkedHashMap<>();
        for (GpuThread thread : threads) {
            if (thread.hasStarted()) {
                byPlace.computeIfAbsent(inKernel(thread.stack()), _ -> new ArrayList<>())
                        .add(thread);
            }
        }
        var text = new StringBuilder(problem + ":");
        byPlace.entrySet().stream().limit(MOST_PLACES).forEach(group -> {
            GpuThread first = group.getValue().getFirst();
            int others = group.getValue().size() - 1;
            text.append("\n  " + first.toString().replaceFirst(" in .*", "")
                            + (others > 0 ? " and " + others + " more" : ""))
                    .append(
                            switch (first.state()) {
                                case AT_BARRIER -> ", at the barrier at ";
                                case MEETING -> ", waiting for the subgroup at ";
                                default -> ", spinning at ";
                            })
                    .append(group.getKey().stream().map(Failures::place).collect(Collectors.joining(", called from ")));
        });
        var error = new KilnException(text + "\n" + remedy);
        error.setStackTrace(byPlace.keySet().iterator().next().toArray(new StackTraceElement[0]));
        return error;
    }

    /** Continues a failure's stack with the calling thread's, and throws it. */
    public static void rethrow(Throwable failure) {
        List<StackTraceElement> stack = new ArrayList<>(List.of(failure.getStackTrace()));
        stack.addAll(List.of(Thread.currentThread().getStackTrace()).stream()
                .dropWhile(frame -> !frame.getClassName().startsWith("dev.kiln.runtime."))
                .toList());
        failure.setStackTrace(stack.toArray(new StackTraceElement[0]));
        throw Instances.unchecked(failure);
    }
}
