package dev.kiln.host.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.abi.Stop;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.llvm.LLVM.*;

/**
 * The functions of {@code runtime.ll}, which every object holds a copy of. They cost as much to compile as a small
 * kernel, so a process compiles them once for each chip, and modules get them as assembly.
 */
final class RuntimeCode {
    /** The words of the host's IR files that no module changes. */
    static final Map<String, String> CONSTANTS = constants();

    private static final String FILE = "runtime.ll";
    private static final int LEVEL = 2;

    /** By machine and function names, of which there are few combinations. */
    private static final Map<String, String> ASSEMBLY = new ConcurrentHashMap<>();

    private RuntimeCode() {}

    private static Map<String, String> constants() {
        Map<String, String> constants = new HashMap<>();
        constants.put("SHARED_MARGIN", Integer.toString(SharedMemory.MARGIN));
        constants.put("STACK_BYTES", Integer.toString(HostAbi.STACK_BYTES));
        for (Stop stop : Stop.values()) {
            constants.put(stop.name(), Integer.toString(stop.code()));
        }
        return Map.copyOf(constants);
    }

    /** Defines, as IR, those that a module declares. */
    static void link(Editor ir) {
        ir.link(source(wanted(ir)));
    }

    /** Defines them as assembly for an ELF system. No pass can read that, so it comes last. */
    static void append(Editor ir, MachineSpec machine) {
        String assembly = assembly(wanted(ir), machine);
        LLVMAppendModuleInlineAsm(ir.module, assembly, assembly.length());
    }

    private static List<String> wanted(Editor ir) {
        var names = new TreeSet<>(Set.of(Builtins.STOP));
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            names.add(Ir.name(function));
        }
        names.removeIf(name -> !name.startsWith("kiln.host."));
        names.retainAll(IrLibrary.names(FILE));
        return List.copyOf(names);
    }

    private static String source(List<String> names) {
        return IrLibrary.fill(new IrLibrary(FILE, "worker.ll").module("", names), CONSTANTS);
    }

    /** Threads that ask at the same time each compile it, with the same result, and so none waits for another. */
    static String assembly(List<String> names, MachineSpec machine) {
        String key = machine + " " + names;
        String assembly = ASSEMBLY.get(key);
        if (assembly == null) {
            // The back end names the file of every module, and numbers its labels from 0.
            assembly = compile(source(names), machine)
                    .replace("\t.file\t\"" + FILE + "\"\n", "")
                    .replace(".L", ".Lruntime.");
            ASSEMBLY.put(key, assembly);
        }
        return assembly;
    }

    private static String compile(String text, MachineSpec machine) {
        try (var backend = Backend.borrow(machine, LEVEL);
                var context = new LlvmContext(FILE);
                var memory = new NativeMemory()) {
            var module = new LLVMModuleRef();
            var error = memory.slots(1);
            if (LLVMParseIRInContext(context.ref(), Ir.buffer(text.getBytes(UTF_8), FILE), module, error) != 0) {
                throw new IllegalStateException(Ir.message(error));
            }
            backend.adopt(module);
            for (LLVMValueRef function : Ir.definedFunctions(module)) {
                Attributes.add(function, Attributes.FUNCTION, "nounwind");
                if (Attributes.get(function, Attributes.FUNCTION, "alwaysinline") != null) {
                    LLVMSetLinkage(function, LLVMInternalLinkage);
                }
            }
            backend.runPasses(module, "default<O" + LEVEL + ">", context);
            byte[] assembly = backend.emit(module, LLVMAssemblyFile, context);
            context.check();
            return new String(assembly, UTF_8);
        }
    }
}
