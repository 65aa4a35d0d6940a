package dev.kiln.llvm;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Somebody else's libLLVM, opened as a driver would open it and used through its C API. */
@SuppressWarnings("restricted")
final class OtherLlvm {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final Arena ARENA = Arena.global();
    private static final String TRIPLE = "nvptx64-nvidia-cuda";

    private final MemorySegment library;

    OtherLlvm(String file, int dlopenFlags) throws Throwable {
        library = open(file, dlopenFlags);
        for (String part : List.of("TargetInfo", "Target", "TargetMC", "AsmPrinter")) {
            call("LLVMInitializeNVPTX" + part);
        }
    }

    static MemorySegment open(String file, int dlopenFlags) throws Throwable {
        MemorySegment library = invoke(LINKER.defaultLookup().findOrThrow("dlopen"), file, dlopenFlags);
        if (library.equals(NULL)) {
            throw new IllegalStateException("cannot open " + file);
        }
        return library;
    }

    /** Parses, optimises and compiles a module, and returns its PTX. */
    String compile(String ir) throws Throwable {
        MemorySegment result = ARENA.allocate(ADDRESS);
        MemorySegment error = ARENA.allocate(ADDRESS);
        MemorySegment text = call("LLVMCreateMemoryBufferWithMemoryRangeCopy", ir, (long) ir.length(), "other");
        check(call("LLVMParseIRInContext", call("LLVMContextCreate"), text, result, error), error);
        MemorySegment module = result.get(ADDRESS, 0);
        check(call("LLVMGetTargetFromTriple", TRIPLE, result, error), error);
        MemorySegment machine = call("LLVMCreateTargetMachine", result.get(ADDRESS, 0), TRIPLE, "sm_75", "", 2, 0, 0);
        call("LLVMSetTarget", module, TRIPLE);
        call("LLVMSetModuleDataLayout", module, call("LLVMCreateTargetDataLayout", machine));
        if (!call("LLVMRunPasses", module, "default<O2>", machine, call("LLVMCreatePassBuilderOptions"))
                .equals(NULL)) {
            throw new IllegalStateException("the passes failed");
        }
        check(call("LLVMTargetMachineEmitToMemoryBuffer", machine, module, 0, error, result), error);
        return string(call("LLVMGetBufferStart", result.get(ADDRESS, 0)));
    }

    private static void check(MemorySegment failed, MemorySegment error) {
        if ((int) failed.address() != 0) {
            throw new IllegalStateException(string(error.get(ADDRESS, 0)));
        }
    }

    private static String string(MemorySegment address) {
        return address.reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private MemorySegment call(String name, Object... arguments) throws Throwable {
        return invoke(invoke(LINKER.defaultLookup().findOrThrow("dlsym"), library, name), arguments);
    }

    /** Returns the result register, whatever the function's type. */
    private static MemorySegment invoke(MemorySegment function, Object... arguments) throws Throwable {
        List<MemoryLayout> layouts = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (Object argument : arguments) {
            layouts.add(argument instanceof Integer ? JAVA_INT : argument instanceof Long ? JAVA_LONG : ADDRESS);
            values.add(argument instanceof String text ? ARENA.allocateFrom(text) : argument);
        }
        var type = FunctionDescriptor.of(ADDRESS, layouts.toArray(MemoryLayout[]::new));
        return (MemorySegment) LINKER.downcallHandle(function, type).invokeWithArguments(values);
    }
}
