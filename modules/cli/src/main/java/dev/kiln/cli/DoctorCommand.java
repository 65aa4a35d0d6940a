package dev.kiln.cli;

import dev.kiln.Kiln;
import dev.kiln.compiler.DiskCache;
import dev.kiln.runtime.Devices;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import dev.kiln.target.spi.Target;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "List the targets, devices, tools and libraries found, and how to get each missing one.",
        footerHeading = "%nExamples:%n",
        footer = {"  kiln doctor", "  kiln doctor --toolkit /usr/local/cuda-12.8"})
final class DoctorCommand implements Action {
    private static final int WIDTH = 100;

    @Option(names = "--toolkit", paramLabel = "DIR", description = "Look for CUDA, ROCm or LLVM tools here first.")
    @Nullable
    Path toolkit;

    @Mixin
    PluginFlags plugins = new PluginFlags();

    @Override
    public int run(Terminal terminal) {
        CompileOptions options = toolkit == null
                ? CompileOptions.defaults()
                : CompileOptions.defaults().withToolkit(toolkit);
        try (var installed = plugins.install()) {
            List<Finding> tools = installed.compiler().diagnose(options);
            terminal.println("kiln " + Kiln.version() + " on Java " + Runtime.version() + ", "
                    + System.getProperty("os.name") + " " + System.getProperty("os.arch"));
            terminal.println("\nTargets");
            installed.compiler().targets().forEach(target -> describe(target, terminal));
            terminal.println("\nTools and libraries");
            tools.forEach(finding -> describe(finding, terminal));
            terminal.println("\nDevices");
            Devices devices = installed.devices();
            devices.diagnose().forEach(finding -> describe(finding, terminal));
            terminal.println("\nDefault device: " + defaultDevice(devices));
            DiskCache cache = installed.compiler().diskCache();
            terminal.println("Cache: " + cache.folder()
                    + cache.problem()
                            .map(problem -> " (unused: " + problem + ")")
                            .orElse(""));
            return 0;
        }
    }

    private static String defaultDevice(Devices devices) {
        try {
            return devices.defaultInfo().toString();
        } catch (KilnException | IllegalArgumentException e) {
            return "none: " + e.getMessage();
        }
    }

    private static void describe(Target target, Terminal terminal) {
        terminal.println("  " + target.id());
        terminal.print(wrap("formats", new TreeSet<>(target.formats())));
        terminal.print(wrap("chips", target.chips()));
        terminal.print(wrap("options", target.options()));
    }

    private static void describe(Finding finding, Terminal terminal) {
        terminal.println(
                (finding.isFound() ? "  found    " : "  missing  ") + finding.subject() + ": " + finding.detail());
        finding.remedy().ifPresent(remedy -> terminal.println("           fix: " + remedy));
    }

    private static String wrap(String label, Collection<?> items) {
        if (items.isEmpty()) {
            return "";
        }
        var text = new StringBuilder("    " + label + ":");
        int lineStart = 0;
        for (Object item : items) {
            if (text.length() - lineStart + item.toString().length() >= WIDTH) {
                lineStart = text.append('\n').length();
                text.append("     ");
            }
            text.append(' ').append(item);
        }
        return text.append('\n').toString();
    }
}
