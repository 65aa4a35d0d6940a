package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.CompileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Kiln's own headers. They are tried alone first, since the machine's C++ library takes ten times as long to read. */
final class BuiltinHeaders implements HeaderSet {
    private final Request request;
    private List<Path> systemFolders = List.of();
    private boolean longLong;

    BuiltinHeaders(Request request, Overlay overlay) {
        this.request = request;
        Headers.addTo(overlay);
    }

    @Override
    public List<String> arguments() {
        List<String> arguments =
                new ArrayList<>(Headers.arguments(request.module().includeFolders(), systemFolders));
        if (longLong) {
            arguments.add("-D__KILN_LONG_LONG__");
        }
        return arguments;
    }

    @Override
    public List<Path> systemFolders() {
        return systemFolders;
    }

    @Override
    public boolean adapt(CompileException failure, String log) {
        return useLongLong(failure.diagnostics().getFirst().message()) || useSystemHeaders();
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
        if (!systemFolders.isEmpty() || !request.text().contains("include")) {
            return false;
        }
        systemFolders = Headers.systemFolders();
        return !systemFolders.isEmpty();
    }
}
