package dev.kiln.frontend.cpp.source;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Target;
import java.util.List;
import java.util.Optional;

/** One C++ module, with its decoded text, to be compiled for one target. */
public record Request(
        KernelModule module, String text, Target target, TargetAttribute attribute, CompileOptions options) {
    private static final String KERNEL_NAME = "<kernel name>";

    /** The source compiled and has no kernel. */
    public static final class NoKernelException extends CompileException {
        private static final long serialVersionUID = 1;

        private NoKernelException(CompileException error) {
            super(error.diagnostics());
        }
    }

    public boolean isForNvidia() {
        return target.mlirDialect().orElse("").equals("nvvm");
    }

    /** Returns whether a CUDA toolkit's headers and compiler could serve this request. */
    public boolean suitsToolkit() {
        return isForNvidia() && module.language().equals("cu");
    }

    /** Returns the text as a compiler should see it: under the user's name, whatever the copy is called. */
    public String namedText() {
        return "#line 1 " + Overlay.quote(module.name()) + "\n" + text + "\n";
    }

    /** Returns the template instance that the user named as the kernel, which the file itself may never make. */
    public Optional<String> wantedInstance() {
        return module.kernel().filter(name -> name.indexOf('<') >= 0);
    }

    /** Returns code that mentions the wanted instance, placed so that an error in it blames the kernel's name. */
    public static String afterText(String code) {
        return "\n#line 1 " + Overlay.quote(KERNEL_NAME) + "\n" + code + "\n";
    }

    /** Returns whether the source itself compiled, and the fault is in the code of {@link #afterText}. */
    public static boolean blamesKernelName(CompileException failure) {
        return failure.diagnostics().getFirst().file().orElse("").equals(KERNEL_NAME);
    }

    /** Refuses a module that has no kernel, unless it can be a library for later compiles. */
    public void acceptNoKernel() {
        if (options.format() != Format.OFFLOAD || text.isBlank()) {
            throw new NoKernelException(
                    error((text.isBlank() ? "it is empty, so " : "") + "it has no kernel. Mark a function __global__;"
                            + " for a template, name an instance as the kernel, such as 'reduce<float>'"));
        }
    }

    /** Makes the exception for a fault that has no line. */
    public CompileException error(String message) {
        return new CompileException(List.of(Diagnostic.error(message).at(module.name(), 0, 0)));
    }
}
