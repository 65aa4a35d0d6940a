package dev.kiln.llvm.internal;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticHandler;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticInfoRef;

/** An LLVM context that records diagnostics, where LLVM's default is to print and exit. It owns its modules. */
public final class LlvmContext implements AutoCloseable {
    private static final int MAX_DIAGNOSTICS = 20;
    private static final Map<Long, LlvmContext> OPEN = new ConcurrentHashMap<>();

    // One for all contexts, because JavaCPP has only a few callback slots.
    private static final LLVMDiagnosticHandler HANDLER = new LLVMDiagnosticHandler() {
        @Override
        public void call(LLVMDiagnosticInfoRef info, Pointer key) {
            LlvmContext context = OPEN.get(key.address());
            if (context != null) {
                context.record(info);
            }
        }
    };

    private final LLVMContextRef ref = LLVMContextCreate();
    private final String subject;
    private final List<Diagnostic> errors = new ArrayList<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    /** Creates a context whose diagnostics are reported against {@code subject}. */
    public LlvmContext(String subject) {
        this.subject = subject;
        OPEN.put(ref.address(), this);
        LLVMContextSetDiagnosticHandler(ref, HANDLER, ref);
    }

    public LLVMContextRef ref() {
        return ref;
    }

    public List<Diagnostic> warnings() {
        return List.copyOf(warnings);
    }

    public void warn(String message) {
        add(warnings, Diagnostic.warning(message));
    }

    /** Makes the exception for a fault in the subject. */
    public CompileException error(String message) {
        return new CompileException(List.of(Diagnostic.error(message).at(subject, 0, 0)));
    }

    /** Returns and forgets the messages of the errors so far. */
    public String takeErrors() {
        String text = String.join("\n", errors.stream().map(Diagnostic::message).toList());
        errors.clear();
        return text;
    }

    /** Throws what was recorded: with a handler set, LLVM's calls can report success after an error. */
    public void check() {
        if (!errors.isEmpty()) {
            throw new CompileException(errors);
        }
    }

    private void record(LLVMDiagnosticInfoRef info) {
        int severity = LLVMGetDiagInfoSeverity(info);
        if (severity == LLVMDSError || severity == LLVMDSWarning) {
            String text = Messages.shorten(Ir.message(LLVMGetDiagInfoDescription(info)))
                    .replace("<unknown>:0:0: ", "");
            if (severity == LLVMDSError) {
                add(errors, Diagnostic.error(text));
            } else {
                warn(text);
            }
        }
    }

    private void add(List<Diagnostic> list, Diagnostic diagnostic) {
        Diagnostic placed = diagnostic.at(subject, 0, 0);
        if (list.size() < MAX_DIAGNOSTICS && !list.contains(placed)) {
            list.add(placed);
        }
    }

    @Override
    public void close() {
        OPEN.remove(ref.address());
        LLVMContextDispose(ref);
    }
}
