package dev.kiln.host.instrument;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.Event;
import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/**
 * Turns each {@link Marker} into a call of the sanitizer, through {@code sanitizer.ll}. It runs after inlining, which shows
 * most accesses' objects, and before threads become coroutines.
 */
public final class Checking {
    /** The bytes left between variables, so that an access just past one is caught even if its object is not known. */
    public static final int GAP = 64;

    private static final String EVENT = "kiln.host.event";
    private static final String VARIABLES = "kiln.host.variables";
    private static final String NAME = "kiln.host.name";
    private static final int SHARED_SPACE = 3;
    private static final int CONSTANT_SPACE = 4;
    /** The operand of {@code kiln.host.index} for a thread's number in its block. */
    private static final int THREAD_NUMBER = 12;

    private final Editor ir;
    private final int waveSize;
    private final Locals locals;
    private final List<String> sites = new ArrayList<>();
    private Map<LLVMValueRef, LLVMValueRef> arguments = Map.of();
    private int names;

    public Checking(Editor ir, int waveSize) {
        this.ir = ir;
        this.waveSize = waveSize;
        locals = new Locals(ir);
    }

    /** Returns the words that {@code sanitizer.ll} needs. */
    public static Map<String, String> constants() {
        Map<String, String> words = new HashMap<>();
        for (Event event : Event.values()) {
            words.put(event.name(), Long.toString(event.word()));
        }
        return words;
    }

    /** Takes the function that runs a thread of each kernel, with the address of its packed arguments. */
    public void run(Map<LLVMValueRef, LLVMValueRef> bodies) {
        arguments = bodies;
        locals.promote();
        Atomics.findObservers(ir);
        Atomics.excuseFirstReads(ir);
        LLVMValueRef declaration = Marker.declare(ir);
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            locals.declare(function, declaration, bodies.containsKey(function));
        }
        List<Marker> markers = Marker.all(ir);
        List<LLVMValueRef> calls = new ArrayList<>();
        for (Marker marker : markers) {
            ir.before(marker.call());
            calls.add(marker.event() == Event.SHARED_ARRAY ? marker.address() : lower(marker));
        }
        // Only now, since some markers are the roots of others.
        for (int i = 0; i < markers.size(); i++) {
            Ir.replace(markers.get(i).call(), calls.get(i));
        }
        LLVMDeleteFunction(declaration);
        LLVMStripModuleDebugInfo(ir.module);
    }

    private LLVMValueRef lower(Marker marker) {
        LLVMValueRef function = Ir.parent(marker.call());
        if (sites.size() == 1 << Event.SITE_BITS) {
            throw ir.error("it has too many accesses for the sanitizer; pick one kernel");
        }
        long word = marker.word() | Event.at(sites.size());
        String name = Ir.name(function);
        sites.add(Places.of(
                marker.call(),
                arguments.containsKey(function) ? "the kernel" : name.substring(name.lastIndexOf('.') + 1)));
        if (marker.event() == Event.ARRIVE && Event.alignment(word) == 1) {
            word |= Event.aligned(waveSize);
        }
        LLVMValueRef thread = ir.call("kiln.host.index", ir.i32, ir.int32(THREAD_NUMBER));
        LLVMValueRef root = marker.isAccess() ? Pointers.root(marker.address()) : null;
        LLVMValueRef extent = root == null ? null : locals.sizeOf(root);
        if (root != null && extent != null) {
            LLVMValueRef start = ir.cast(root, ir.pointer);
            LLVMValueRef low = ir.int64(Event.alignment(word) - 1L);
            return ir.call(
                    "kiln.host.local",
                    ir.pointer,
                    ir.int64(word),
                    thread,
                    start,
                    marker.address(),
                    marker.size(),
                    extent,
                    low);
        }
        return ir.call(
                EVENT, ir.pointer, ir.int64(word), thread, object(root, function), marker.address(), marker.size());
    }

    /**
     * Returns a root if it surely points into the object that its accesses are meant for, and else null. A pointer that is
     * loaded or passed may have been moved out of its object for a while.
     */
    private LLVMValueRef object(@Nullable LLVMValueRef root, LLVMValueRef function) {
        if (root == null) {
            return LLVMConstNull(ir.pointer);
        }
        LLVMValueRef packed = arguments.get(function);
        boolean sure = LLVMIsAGlobalVariable(root) != null
                || Marker.is(root)
                || root.equals(packed)
                || (packed != null && Code.is(root, LLVMLoad) && packed.equals(Pointers.root(LLVMGetOperand(root, 0))));
        return sure && LLVMGetTypeKind(LLVMTypeOf(root)) == LLVMPointerTypeKind
                ? ir.cast(root, ir.pointer)
                : LLVMConstNull(ir.pointer);
    }

    /**
     * Returns the instructions with which a kernel's blocks begin.
     *
     * @param shared its static shared variables, with their offsets from {@code base} in the block's area
     */
    public String blockOpening(Map<LLVMValueRef, Long> shared, long base) {
        var text = new StringBuilder("call void @kiln.host.begin_block(ptr %worker, ptr %shared)\n");
        for (var variable : shared.entrySet()) {
            long size = ir.sizeOf(LLVMGlobalGetValueType(variable.getKey()));
            text.append("call void @kiln.host.shared_variable(ptr @" + Ir.name(name(variable.getKey()))
                    + ", ptr %shared, i64 " + (base + variable.getValue()) + ", i64 " + size + ")\n");
        }
        return text.toString();
    }

    /** Adds the list of sites, and the function that tells the sanitizer of the global variables. Returns their names' declarations. */
    public String finish() {
        LLVMValueRef function = ir.declare(VARIABLES, ir.nothing, List.of());
        LLVMPositionBuilderAtEnd(ir.builder, LLVMAppendBasicBlockInContext(ir.context, function, ""));
        LLVMSetCurrentDebugLocation2(ir.builder, null);
        for (LLVMValueRef global : Ir.globals(ir.module)) {
            int space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
            if (Ir.isDefined(global) && space != SHARED_SPACE && Ir.name(global).startsWith(HostAbi.GLOBAL_PREFIX)) {
                // Equal constants, and the ends of strings, would otherwise share their bytes.
                LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
                Event event =
                        LLVMIsGlobalConstant(global) != 0 || space == CONSTANT_SPACE ? Event.CONSTANT : Event.VARIABLE;
                LLVMValueRef size = ir.int64(ir.sizeOf(LLVMGlobalGetValueType(global)));
                ir.call(
                        EVENT,
                        ir.pointer,
                        ir.int64(event.word()),
                        ir.int32(0),
                        name(global),
                        ir.cast(global, ir.pointer),
                        size);
            }
        }
        LLVMBuildRetVoid(ir.builder);
        string(HostAbi.SITES, String.join("\n", sites));
        var declarations = new StringBuilder();
        for (int i = 0; i < names; i++) {
            declarations.append("@" + NAME + i + " = external constant i8\n");
        }
        return declarations.toString();
    }

    private LLVMValueRef name(LLVMValueRef variable) {
        return string(NAME + names++, Places.variable(Ir.name(variable).replace(HostAbi.GLOBAL_PREFIX, "")));
    }

    private LLVMValueRef string(String name, String text) {
        try (var memory = new NativeMemory()) {
            LLVMValueRef bytes =
                    LLVMConstStringInContext2(ir.context, memory.string(text), text.getBytes(UTF_8).length, 0);
            LLVMValueRef global = LLVMAddGlobal(ir.module, LLVMTypeOf(bytes), name);
            LLVMSetInitializer(global, bytes);
            LLVMSetGlobalConstant(global, 1);
            return global;
        }
    }
}
