package dev.kiln.cli;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "List the objects, kernels, parameters, registers and shared memory of finished code.",
        footerHeading = "%nExamples:%n",
        footer = {"  kiln inspect kernel.kiln", "  kiln inspect kernel.cubin --json"})
final class InspectCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "A .kiln, .ptx, .cubin, .fatbin or .hsaco file.")
    Path file = Path.of("");

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PluginFlags plugins = new PluginFlags();

    @Override
    public int run(Terminal terminal) {
        try (var installed = plugins.install()) {
            GpuBinary binary = installed
                    .compiler()
                    .read(KernelModule.read(file))
                    .orElseThrow(() -> new KilnException(file + " is not finished code (.kiln .ptx .cubin .fatbin"
                            + " .hsaco). If it is source, compile it first: kiln compile FILE -t TARGET -o OUT.kiln"));
            terminal.println(json ? Json.of(BinaryReport.tree(binary)) : BinaryReport.text(binary));
            return 0;
        }
    }
}
