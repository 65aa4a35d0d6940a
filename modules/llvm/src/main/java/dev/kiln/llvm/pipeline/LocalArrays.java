package dev.kiln.llvm.pipeline;

import static org.bytedeco.llvm.global.LLVM.LLVMABISizeOfType;
import static org.bytedeco.llvm.global.LLVM.LLVMAddrSpaceCast;
import static org.bytedeco.llvm.global.LLVM.LLVMCall;
import static org.bytedeco.llvm.global.LLVM.LLVMFreeze;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAllocatedType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetElementPtr;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionOpcode;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDKindIDInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMGetModuleContext;
import static org.bytedeco.llvm.global.LLVM.LLVMGetModuleDataLayout;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNamedFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMIsAConstant;
import static org.bytedeco.llvm.global.LLVM.LLVMIsUndef;
import static org.bytedeco.llvm.global.LLVM.LLVMLoad;
import static org.bytedeco.llvm.global.LLVM.LLVMPHI;
import static org.bytedeco.llvm.global.LLVM.LLVMSelect;
import static org.bytedeco.llvm.global.LLVM.LLVMSetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMStore;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.internal.LocalMemory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Finds the arrays that the optimiser has left in memory, and why, for {@link LocalMemory}. A front end gives the
 * {@code file:line} of an array, and of an index, as the {@code !annotation} of its instruction.
 */
final class LocalArrays {
    private static final String ANNOTATION = "annotation";
    private static final String NAME = "local.";

    /** No GPU gives a thread more than 256 registers of its own. */
    private static final int REGISTER_BYTES = 1024;

    private static final int STACK_ALIGNMENT = 16;

    /** What a call may take for the registers that it saves. */
    private static final int CALL_BYTES = 256;

    private final LLVMModuleRef module;
    private final int annotation;
    private final List<String> places = new ArrayList<>();

    /** Names each array after its place, because the pieces that LLVM cuts it into keep only its name. */
    LocalArrays(LLVMModuleRef module) {
        this.module = module;
        annotation = LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), ANNOTATION, ANNOTATION.length());
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            for (LLVMValueRef slot : Code.stackSlots(function)) {
                String place = placeOf(slot);
                if (place != null) {
                    Ir.setName(slot, NAME + places.size() + ".at");
                    places.add(place);
                }
            }
        }
        for (LLVMValueRef function : places.isEmpty() ? List.<LLVMValueRef>of() : Ir.definedFunctions(module)) {
            Ir.instructions(function, LLVMGetElementPtr).forEach(this::annotateAccesses);
        }
    }

    /** An address that moves to another address space is made anew, and its loads and stores stay. */
    private void annotateAccesses(LLVMValueRef address) {
        LLVMValueRef note = LLVMGetMetadata(address, annotation);
        for (LLVMValueRef user : note == null ? List.<LLVMValueRef>of() : Ir.users(address)) {
            if (Code.is(user, LLVMLoad) || Code.is(user, LLVMStore)) {
                LLVMSetMetadata(user, annotation, note);
            }
        }
    }

    private @Nullable String placeOf(LLVMValueRef instruction) {
        LLVMValueRef node = LLVMGetMetadata(instruction, annotation);
        List<LLVMValueRef> notes = node == null ? List.of() : Metadata.operands(node);
        return notes.isEmpty() ? null : Metadata.string(notes.getFirst());
    }

    /** Gives each kernel of the optimised module the properties that say what it has on its stack. */
    void describe(List<KernelSignature> kernels) {
        for (int i = 0; i < kernels.size(); i++) {
            LLVMValueRef kernel = LLVMGetNamedFunction(module, kernels.get(i).symbol());
            if (kernel != null) {
                kernels.set(i, kernels.get(i).withProperties(propertiesOf(kernel)));
            }
        }
    }

    private Map<String, String> propertiesOf(LLVMValueRef kernel) {
        Map<String, String> warnings = new LinkedHashMap<>();
        long stack = 0;
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            if (!reaches(kernel, function)) {
                continue;
            }
            stack += function.equals(kernel) ? 0 : CALL_BYTES;
            for (LLVMValueRef slot : Code.stackSlots(function)) {
                long bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetAllocatedType(slot));
                stack += Code.alignUp(bytes, STACK_ALIGNMENT) + STACK_ALIGNMENT;
                String name = Ir.name(slot);
                if (name.matches("local\\.\\d{1,9}\\.at.*")) {
                    int number = Integer.parseInt(name, NAME.length(), name.indexOf(".at"), 10);
                    String place = places.get(Math.min(number, places.size() - 1));
                    warnings.putIfAbsent(
                            place,
                            place + "\tthis array stays in local memory, which is far slower than registers, because "
                                    + reason(slot, bytes));
                }
            }
        }
        Map<String, String> properties = new HashMap<>(Map.of(LocalMemory.STACK_BYTES, Long.toString(stack)));
        if (!warnings.isEmpty()) {
            properties.put(LocalMemory.ARRAYS, String.join("\n", warnings.values()));
        }
        return properties;
    }

    private static boolean reaches(LLVMValueRef kernel, LLVMValueRef function) {
        Set<LLVMValueRef> callers = new HashSet<>(Set.of(function));
        for (var work = new ArrayDeque<>(callers); !work.isEmpty() && !callers.contains(kernel); ) {
            for (LLVMValueRef call : Ir.calls(work.remove())) {
                if (callers.add(Ir.parent(call))) {
                    work.add(Ir.parent(call));
                }
            }
        }
        return callers.contains(kernel);
    }

    private String reason(LLVMValueRef slot, long bytes) {
        if (bytes > REGISTER_BYTES) {
            return "it is too large: " + bytes + " bytes, where a thread's registers hold about " + REGISTER_BYTES
                    + ". Make it smaller, or share it among the block's threads";
        }
        Set<LLVMValueRef> addresses = addressesInto(slot);
        String index = null;
        for (LLVMValueRef address : addresses) {
            if (isChoice(address, addresses)) {
                return "it is one of several that are chosen between at run time. Choose between their elements, or"
                        + " copy them where the arrays are swapped";
            }
            for (LLVMValueRef user : Ir.users(address)) {
                if (Code.is(user, LLVMCall) && !Code.calleeName(user).startsWith("llvm.")) {
                    return Code.callee(user) == null
                            ? "it is passed to assembly. Pass its elements"
                            : "it is passed to a method that was not inlined. Make that method smaller, or call it once";
                }
                if (Code.is(user, LLVMStore) && LLVMGetOperand(user, 0).equals(address)) {
                    return "it is an element of an array whose index is not constant. Use one array of two dimensions";
                }
            }
            if ((index == null || index.isEmpty()) && hasVariableIndex(address)) {
                String place = placeOf(address);
                for (LLVMValueRef user : Ir.users(address)) {
                    place = place != null ? place : placeOf(user);
                }
                index = place == null ? "" : " at " + place;
            }
        }
        return "its index" + (index == null ? "" : index) + " is not constant. Index it only by constants, and by the"
                + " counters of loops with constant bounds and up to 256 rounds";
    }

    /** Returns the slot and each address that is computed from it, those nearest first. */
    private static Set<LLVMValueRef> addressesInto(LLVMValueRef slot) {
        Set<LLVMValueRef> addresses = new LinkedHashSet<>(Set.of(slot));
        for (var work = new ArrayDeque<>(addresses); !work.isEmpty(); ) {
            for (LLVMValueRef user : Ir.users(work.remove())) {
                int opcode = LLVMGetInstructionOpcode(user);
                boolean derived = opcode == LLVMGetElementPtr
                        || opcode == LLVMAddrSpaceCast
                        || opcode == LLVMPHI
                        || opcode == LLVMSelect
                        || opcode == LLVMFreeze;
                if (derived && addresses.add(user)) {
                    work.add(user);
                }
            }
        }
        return addresses;
    }

    /** Returns whether an address may also point into other memory. */
    private static boolean isChoice(LLVMValueRef address, Set<LLVMValueRef> own) {
        boolean select = Code.is(address, LLVMSelect);
        for (int i = select ? 1 : 0; (select || Code.is(address, LLVMPHI)) && i < LLVMGetNumOperands(address); i++) {
            LLVMValueRef option = LLVMGetOperand(address, i);
            if (!own.contains(option) && LLVMIsUndef(option) == 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasVariableIndex(LLVMValueRef address) {
        for (int i = 1; Code.is(address, LLVMGetElementPtr) && i < LLVMGetNumOperands(address); i++) {
            if (LLVMIsAConstant(LLVMGetOperand(address, i)) == null) {
                return true;
            }
        }
        return false;
    }
}
