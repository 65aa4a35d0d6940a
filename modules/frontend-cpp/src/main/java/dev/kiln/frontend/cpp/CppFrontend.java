package dev.kiln.frontend.cpp;

import dev.kiln.frontend.cpp.route.RouteSearch;
import dev.kiln.frontend.cpp.source.CudaToolkit;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.llvm.LlvmTools;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.Fingerprints;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The front end for {@code .cu} and {@code .hip} files. */
public final class CppFrontend implements Frontend {
    /** Creates the provider; it unpacks nothing yet. */
    public CppFrontend() {}

    @Override
    public String id() {
        return "cpp";
    }

    @Override
    public Set<String> languages() {
        return Set.of("cu", "hip");
    }

    @Override
    public boolean selectsKernel() {
        return true;
    }

    @Override
    public Optional<KernelModule> sample(KernelModule like) {
        return Optional.of(KernelModule.of(like.language(), "sample", "__global__ void k(int* p) { *p = 1; }"));
    }

    @Override
    public String fingerprint(CompileOptions options) {
        return Fingerprints.ofCode(getClass()) + " " + LlvmTools.fingerprint(options) + " "
                + CudaToolkit.fingerprint(options);
    }

    @Override
    public Translation translate(
            KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
        var request = new Request(module, module.text(), target, attribute, options);
        if (request.text().indexOf(0) >= 0) {
            throw request.error("this is binary data, not C++ source. Check the file and its extension");
        }
        return RouteSearch.translate(request);
    }

    @Override
    public List<Finding> diagnose(CompileOptions options) {
        return CudaToolkit.diagnose(options);
    }
}
