package dev.kiln.rocdl;

import dev.kiln.object.amd.CodeObject;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins what the IR says of each kernel, its names and types, to what the code object's note says it uses. */
final class KernelTable {
    private KernelTable() {}

    static List<KernelSignature> merge(List<KernelSignature> declared, CodeObject code) {
        Map<String, KernelSignature> notes = new HashMap<>();
        for (KernelSignature note : code.kernels()) {
            notes.put(note.symbol(), note);
        }
        List<KernelSignature> table = new ArrayList<>();
        for (KernelSignature kernel : declared) {
            KernelSignature note = notes.get(kernel.symbol());
            if (note == null) {
                throw new CompileException("kernel " + kernel.name()
                        + " is missing from the linked code. Rename it, or check the linker's options");
            }
            if (!agree(kernel, note)) {
                throw new CompileException("the parameters of " + kernel + " are laid out as " + note
                        + " on AMD, so it cannot be launched. Pass the unusual ones through a pointer");
            }
            table.add(kernel.withProperties(note.properties()));
        }
        return table;
    }

    /** One parameter of the caller's, such as a memref, may be several in the note. */
    private static boolean agree(KernelSignature kernel, KernelSignature note) {
        int next = 0;
        for (int i = 0; i < kernel.parameters().size(); i++) {
            if (next >= note.parameters().size() || note.offset(next) != kernel.offset(i)) {
                return false;
            }
            next += kernel.parameters().get(i).nativeCount();
        }
        return kernel.argumentBytes() == note.argumentBytes();
    }
}
