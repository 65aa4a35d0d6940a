package dev.kiln.host.instrument;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.Event;
import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/** A call that stands for an {@link Event}. No pass drops or moves one, and inlining gives it the user's line. */
record Marker(LLVMValueRef call) {
    /** The value of {@code memory(inaccessiblemem: readwrite)}. */
    private static final int OWN_MEMORY_ONLY = 3 << 2;

    /** The attributes let LLVM still find the parameters that a kernel only reads. */
    static LLVMValueRef declare(Editor ir) {
        LLVMValueRef function = ir.declare(HostAbi.MARKER, ir.pointer, List.of(ir.i64, ir.pointer, ir.i64));
        LLVMAddAttributeAtIndex(
                function,
                Attributes.FUNCTION,
                LLVMCreateEnumAttribute(ir.context, Attributes.kind("memory"), OWN_MEMORY_ONLY));
        Attributes.add(function, Attributes.FUNCTION, "nounwind");
        Attributes.add(function, Attributes.FUNCTION, "nomerge");
        Attributes.add(function, 2, "nocapture");
        Attributes.add(function, 2, "readnone");
        return function;
    }

    /** Returns a module's markers, in the order of the code. */
    static List<Marker> all(Editor ir) {
        List<Marker> markers = new ArrayList<>();
        LLVMValueRef marker = LLVMGetNamedFunction(ir.module, HostAbi.MARKER);
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMValueRef call : Ir.instructions(function, LLVMCall)) {
                if (Ir.same(LLVMGetCalledValue(call), marker)) {
                    markers.add(new Marker(call));
                }
            }
        }
        return markers;
    }

    static boolean is(LLVMValueRef value) {
        return Code.calleeName(value).equals(HostAbi.MARKER);
    }

    long word() {
        return LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
    }

    void setWord(Editor ir, long word) {
        LLVMSetOperand(call, 0, ir.int64(word));
    }

    Event event() {
        return Event.of(word());
    }

    boolean isAccess() {
        return event() == Event.READ || event() == Event.WRITE || event() == Event.UPDATE;
    }

    LLVMValueRef address() {
        return LLVMGetOperand(call, 1);
    }

    LLVMValueRef size() {
        return LLVMGetOperand(call, 2);
    }
}
