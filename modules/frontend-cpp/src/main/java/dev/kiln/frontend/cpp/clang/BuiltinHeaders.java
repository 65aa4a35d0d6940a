package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.errors.ClangLog;
import dev.kiln.frontend.cpp.errors.Remedies;
import dev.kiln.frontend.cpp.hostcode.HostCode;
import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Kiln's own headers. Their common part is tried alone first, and each failure brings more: their rare part, the
 * machine's C++ library, which takes ten times as long to read, and stand-ins for what host code calls.
 */
final class BuiltinHeaders implements HeaderSet {
    private static final Pattern CONDITION_OR_HIP =
            Pattern.compile("^ *+# *+(?:if|(?<hip>include *+[<\"]hip/))", Pattern.MULTILINE);

    /** The errors that the C++ library cannot mend. */
    private static final Pattern ABOUT_VENDORS = Pattern.compile(
            "'(?:__|h2?[a-z]++'|cuda|hip|make_)|cooperative_groups|invalid (?:operands|argument)|explicit");

    private final Request request;
    private final Overlay overlay;
    private final HostCode hostCode;
    private final boolean hip;
    private final HipVectors vectors;
    private List<Path> systemFolders = List.of();
    private boolean longLong;
    private boolean rare;

    BuiltinHeaders(Request request, int standard, Overlay overlay) {
        this.request = request;
        this.overlay = overlay;
        hostCode = new HostCode(request, overlay, Headers.PRELUDE);
        // A ported program often keeps the extension .cu, and includes HIP's header under no condition.
        Matcher first = CONDITION_OR_HIP.matcher(request.text());
        hip = request.module().language().equals("hip") || (first.find() && first.group("hip") != null);
        vectors = new HipVectors(standard);
        Headers.addTo(overlay, hasIncludes());
    }

    @Override
    public List<String> arguments() {
        List<String> arguments =
                new ArrayList<>(Headers.arguments(request.module().includeFolders(), systemFolders));
        // Products and quotients of std::complex are computed in line: no target has the library for them.
        arguments.add("-complex-range=improved");
        if (longLong) {
            arguments.add("-D__KILN_LONG_LONG__");
        }
        if (rare) {
            arguments.add("-D__KILN_RARE__");
        }
        if (hip) {
            arguments.add("-D__KILN_HIP__");
            arguments.addAll(vectors.arguments());
        }
        arguments.addAll(hostCode.arguments());
        return arguments;
    }

    @Override
    public List<Path> systemFolders() {
        return systemFolders;
    }

    @Override
    public List<Diagnostic> warnings() {
        return vectors.warnings();
    }

    @Override
    public CompileException explain(CompileException failure) {
        return vectors.explain(failure);
    }

    @Override
    public Optional<HostCode> hostCode() {
        return Optional.of(hostCode);
    }

    @Override
    public boolean adapt(CompileException failure, String log) {
        Diagnostic first = failure.diagnostics().getFirst();
        Optional<String> missing = Remedies.missingHeader(failure.diagnostics().getLast());
        if (useLongLong(first.message())) {
            return true;
        }
        if (missing.isPresent()) {
            return useSystemHeaders() || useHostHeader(missing.get());
        }
        if (!ABOUT_VENDORS.matcher(first.message()).find() && useSystemHeaders()) {
            return true;
        }
        // The rare part has the other vendor's API, which must not get stand-ins too.
        if ((hip ? log.contains("'cuda") : log.contains("'hip") || log.contains("'HIP_")) && useRare()) {
            return true;
        }
        var places = new ClangLog(log, systemFolders);
        boolean declared = hostCode.declareNames(log, places::isUsers);
        return useRare()
                || declared
                || useSystemHeaders()
                || (hip && vectors.useStructs(failure.diagnostics(), log, places))
                || vectors.relax(failure.diagnostics(), log)
                || hostCode.leaveOut(log, places::isUsers);
    }

    /** Source for NVRTC, which has no stdint.h, often defines the 64-bit types itself, as long long. */
    private boolean useLongLong(String message) {
        if (longLong || !message.startsWith("typedef redefinition")) {
            return false;
        }
        longLong = true;
        return true;
    }

    private boolean useSystemHeaders() {
        if (!systemFolders.isEmpty() || !hasIncludes()) {
            return false;
        }
        systemFolders = Headers.systemFolders();
        return !systemFolders.isEmpty();
    }

    private boolean useRare() {
        if (rare) {
            return false;
        }
        Headers.addRareTo(overlay);
        rare = true;
        return true;
    }

    /** Where a toolkit's route is open, it has the real header, or says how to get it. */
    private boolean useHostHeader(String name) {
        var _ = useRare();
        return (request.text().contains("__global__") || request.text().contains("<<<"))
                && Headers.addHostHeader(overlay, name, !request.suitsToolkit());
    }

    private boolean hasIncludes() {
        return request.text().contains("include");
    }
}
