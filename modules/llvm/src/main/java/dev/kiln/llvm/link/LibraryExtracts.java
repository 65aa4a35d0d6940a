package dev.kiln.llvm.link;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.backport.Backports;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, between compiles, what a library defines and the few functions of it that were called, as small bitcode.
 * Opening all of libdevice, even lazily, costs more than optimising a small kernel.
 */
final class LibraryExtracts {
    private static final Recent<Set<String>> INDEXES = new Recent<>(64);
    private static final Recent<byte[]> EXTRACTS = new Recent<>(256);

    private LibraryExtracts() {}

    /**
     * Returns bitcode that defines those of the wanted symbols that the library has, or null if it has none. The
     * identity must change whenever the library does.
     */
    static byte @Nullable [] extract(
            String identity,
            Function<Parser, LLVMModuleRef> open,
            Collection<String> wanted,
            ReflectCalls queries,
            Backend backend) {
        Set<String> index = INDEXES.get(identity);
        if (index != null) {
            SortedSet<String> needed = among(wanted, index);
            byte[] known = EXTRACTS.get(key(identity, needed, queries, backend));
            if (needed.isEmpty() || known != null) {
                return known;
            }
        }
        // A context of its own, so that a compile sees the same type names on a hit as on a miss.
        try (var context = new LlvmContext("a library")) {
            var parser = new Parser(context, backend);
            LLVMModuleRef library = open.apply(parser);
            backend.adopt(library);
            if (index == null) {
                index = index(library);
                INDEXES.put(identity, index);
            }
            SortedSet<String> needed = among(wanted, index);
            if (needed.isEmpty()) {
                return null;
            }
            LLVMModuleRef part = cut(library, needed, context, backend);
            if (queries.fold(part)) {
                // These passes know nothing of the target or its floating-point modes, which are set later.
                backend.runPasses(part, "function(sroa,sccp,simplifycfg,adce)", context);
            }
            // A vendor's library may use intrinsics of the vendor's own, newer LLVM.
            Backports.apply(part, "", backend.triple(), context);
            String text = Ir.text(part);
            byte[] bitcode =
                    Ir.bytes(LLVMWriteBitcodeToMemoryBuffer(parser.parseText(withoutNamedMetadata(text), identity)));
            EXTRACTS.put(key(identity, needed, queries, backend), bitcode);
            return bitcode;
        }
    }

    private static String key(String identity, SortedSet<String> needed, ReflectCalls queries, Backend backend) {
        return needed + queries.toString() + backend.triple() + identity;
    }

    private static SortedSet<String> among(Collection<String> wanted, Set<String> index) {
        SortedSet<String> needed = new TreeSet<>(wanted);
        needed.retainAll(index);
        return needed;
    }

    private static Set<String> index(LLVMModuleRef library) {
        Set<String> names = new HashSet<>();
        for (LLVMValueRef symbol : Ir.symbols(library)) {
            if (Symbols.isExported(symbol)) {
                names.add(Ir.name(symbol));
            }
        }
        return names;
    }

    private static LLVMModuleRef cut(LLVMModuleRef library, Set<String> needed, LlvmContext context, Backend backend) {
        LLVMModuleRef part = LLVMModuleCreateWithNameInContext("extract", context.ref());
        backend.adopt(part);
        for (String name : needed) {
            LLVMValueRef function = LLVMGetNamedFunction(library, name);
            if (function != null) {
                LLVMAddFunction(part, name, LLVMGlobalGetValueType(function));
            } else {
                LLVMValueRef global = LLVMGetNamedGlobal(library, name);
                int space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
                LLVMAddGlobalInAddressSpace(part, LLVMGlobalGetValueType(global), name, space);
            }
        }
        Linker.linkNeeded(part, library, "it", context);
        LLVMStripModuleDebugInfo(part);
        return part;
    }

    /** A library's module flags may clash with the kernel's, and the C API cannot erase them. */
    private static String withoutNamedMetadata(String text) {
        var kept = new StringBuilder(text.length());
        for (String line : text.split("\n", -1)) {
            if (line.length() < 2 || line.charAt(0) != '!' || Character.isDigit(line.charAt(1))) {
                kept.append(line).append('\n');
            }
        }
        return kept.toString();
    }

    private static final class Recent<V> {
        private final Map<String, V> entries = new LinkedHashMap<>(16, 0.75f, true);
        private final int capacity;

        Recent(int capacity) {
            this.capacity = capacity;
        }

        synchronized @Nullable V get(String key) {
            return entries.get(key);
        }

        synchronized void put(String key, V value) {
            entries.put(key, value);
            if (entries.size() > capacity) {
                entries.remove(entries.keySet().iterator().next());
            }
        }
    }
}
