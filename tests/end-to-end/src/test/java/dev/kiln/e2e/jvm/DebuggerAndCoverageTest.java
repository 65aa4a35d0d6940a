package dev.kiln.e2e.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.Location;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.request.StepRequest;
import dev.kiln.gpu.Gpu;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A debugger and a coverage tool see into a kernel on {@code jvm}. */
class DebuggerAndCoverageTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** Twice the sum of 32 to 63. */
    private static final String OUTPUT = "3040";

    private static int lineOf(String comment) throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/java/dev/kiln/e2e/jvm/Debuggee.java"));
        return 1
                + IntStream.range(0, lines.size())
                        .filter(i -> lines.get(i).endsWith("// " + comment))
                        .findFirst()
                        .orElseThrow();
    }

    private static List<String> command(String option) {
        List<String> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of(option, "-cp", CLASS_PATH, Debuggee.class.getName()));
        return command;
    }

    /** Thread 5 of block 1 starts with 69. After the mirror it has 2 * 122, and its neighbour 2 * 123. */
    @ParameterizedTest
    @CsvSource({"plain, doubled, 138", "mirror, opposite, 244", "sum, other, 246"})
    void aBreakpointStopsAChosenThreadAndShowsItsLocal(String kernel, String variable, int value) throws Throwable {
        debug(kernel, thread -> {
            assertThat(thread.name())
                    .isEqualTo("thread (5, 0, 0) of block (1, 0, 0) in " + Debuggee.class.getName() + "#" + kernel);
            assertThat(thread.frame(0).location().method().name()).isEqualTo(kernel);
            assertThat(local(thread, variable)).isEqualTo(value);
        });
    }

    @Test
    void aStepOverAShuffleStaysInItsThread() throws Throwable {
        debug("sum", thread -> {
            VirtualMachine vm = thread.virtualMachine();
            vm.eventRequestManager()
                    .createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER)
                    .enable();
            do {
                vm.resume();
                assertThat(vm.eventQueue().remove()).singleElement().isInstanceOf(StepEvent.class);
            } while (thread.frame(0).location().lineNumber() != lineOf("sum"));
            assertThat(local(thread, "mask")).isEqualTo(2);
            assertThat(local(thread, "other")).isEqualTo(2 * (120 + 121));
        });
    }

    private static int local(ThreadReference thread, String name) throws Exception {
        StackFrame frame = thread.frame(0);
        return ((IntegerValue) frame.getValue(frame.visibleVariableByName(name))).value();
    }

    /** Stops thread 69 at a line, looks at it, and lets the program end. */
    private static void debug(String line, ThrowingConsumer<ThreadReference> look) throws Throwable {
        Process child = new ProcessBuilder(
                        command("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0"))
                .redirectErrorStream(true)
                .start();
        try (var output = child.inputReader(UTF_8)) {
            VirtualMachine vm = attach(output.readLine().replaceAll("\\D", ""));
            ThreadReference thread = stopThread69(vm, lineOf(line));
            vm.eventRequestManager().deleteAllBreakpoints();
            look.accept(thread);
            vm.dispose();
            assertThat(output.lines()).contains(OUTPUT);
        } finally {
            child.destroyForcibly();
        }
    }

    private static VirtualMachine attach(String port) throws Exception {
        var connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(candidate -> candidate.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        var arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }

    /** Does what an IDE does for a breakpoint with the condition {@code Gpu.globalIdX() == 69}. */
    private static ThreadReference stopThread69(VirtualMachine vm, int line) throws Exception {
        var prepared = vm.eventRequestManager().createClassPrepareRequest();
        prepared.addClassFilter(Debuggee.class.getName());
        prepared.enable();
        while (true) {
            EventSet events = vm.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof ClassPrepareEvent loaded) {
                    for (Location place : loaded.referenceType().locationsOfLine(line)) {
                        vm.eventRequestManager().createBreakpointRequest(place).enable();
                    }
                } else if (event instanceof BreakpointEvent hit && globalId(hit.thread()) == 69) {
                    return hit.thread();
                }
            }
            events.resume();
        }
    }

    private static int globalId(ThreadReference thread) throws Exception {
        var gpu = (ClassType)
                thread.virtualMachine().classesByName(Gpu.class.getName()).getFirst();
        var method = gpu.methodsByName("globalIdX").getFirst();
        return ((IntegerValue) gpu.invokeMethod(thread, method, List.of(), ClassType.INVOKE_SINGLE_THREADED)).value();
    }

    @Test
    void jacocoSeesTheLinesThatRan(@TempDir Path folder) throws Exception {
        Path data = folder.resolve("jacoco.exec");
        String agent = "-javaagent:" + System.getProperty("kiln.test.jacocoAgent") + "=destfile=" + data;
        Run run = Run.of(Map.of(), command(agent));
        assertThat(run.output()).isEqualToIgnoringNewLines(OUTPUT);
        assertThat(run.err()).doesNotContain("WARNING", "Exception");

        Path report = folder.resolve("report.xml");
        Path classFile = Path.of(Debuggee.class.getResource("Debuggee.class").toURI());
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of("-jar", System.getProperty("kiln.test.jacocoCli"), "report", data));
        command.addAll(List.of("--classfiles", classFile, "--xml", report));
        Run.of(Map.of(), command).output();
        // The attributes count a line's missed and covered instructions.
        assertThat(report).content().containsPattern("nr=\"" + lineOf("never") + "\" mi=\"\\d+\" ci=\"0\"");
        for (String line : List.of("plain", "mirror", "sum")) {
            assertThat(report).content().contains("nr=\"" + lineOf(line) + "\" mi=\"0\"");
        }
    }

    @Test
    void neitherLlvmNorTheTranslatorIsLoaded() {
        assertThat(Run.of(Map.of(), command("-Xlog:class+load")).output().lines())
                .contains(OUTPUT)
                .anyMatch(line -> line.contains(" dev.kiln.jvm.copy.Rewriter "))
                .noneMatch(line -> line.matches(".* (org.bytedeco|dev.kiln.(llvm|frontend|compiler))\\..*"));
    }
}
