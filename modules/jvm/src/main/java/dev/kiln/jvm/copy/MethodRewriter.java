package dev.kiln.jvm.copy;

import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.kiln.jvm.bytecode.Calls;
import dev.kiln.jvm.bytecode.Loops;
import dev.kiln.jvm.data.StrictFunctions;
import dev.kiln.jvm.schedule.Path;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes a method keep its thread's {@link Path}, use the static fields of the original classes, check its assertions, and
 * call {@code StrictMath} for {@code Math}.
 */
final class MethodRewriter implements CodeTransform {
    private static final ClassDesc HOOKS = ClassDesc.of(Hooks.class.getName());
    private static final ClassDesc PATH = ClassDesc.of(Path.class.getName());
    private static final ClassDesc STRICT_MATH = ClassDesc.of(StrictMath.class.getName());
    private static final DirectMethodHandleDesc STATIC_FIELD =
            ConstantDescs.ofCallsiteBootstrap(HOOKS, "staticField", CD_CallSite, CD_Class);

    private final int id;
    private final Loops loops;
    private final boolean reportsStores;
    private final boolean keepsPath;
    private final int room;
    private int place = -1;

    // Variables that are added.
    private int path;
    private int base;
    private int stored;

    MethodRewriter(int id, CodeModel code, boolean reportsStores) {
        this.id = id;
        this.reportsStores = reportsStores;
        loops = new Loops(code);
        keepsPath = IntStream.range(0, loops.instructions.size())
                .anyMatch(i -> isOnPath(loops.instructions.get(i)) || loops.waitsAt(i));
        room = loops.deepest() + 3;
    }

    private static boolean isOnPath(Instruction instruction) {
        return instruction instanceof InvokeInstruction call && !Calls.isPlain(call);
    }

    @Override
    public void atStart(CodeBuilder out) {
        stored = reportsStores ? out.allocateLocal(TypeKind.LONG) : 0;
        if (keepsPath) {
            path = out.allocateLocal(TypeKind.REFERENCE);
            base = out.allocateLocal(TypeKind.INT);
            out.invokestatic(HOOKS, "path", MethodTypeDesc.of(PATH))
                    .dup()
                    .astore(path)
                    .loadConstant(id)
                    .loadConstant(room)
                    .invokevirtual(PATH, "enter", MethodTypeDesc.of(CD_int, CD_int, CD_int))
                    .istore(base);
        }
    }

    @Override
    public void accept(CodeBuilder out, CodeElement element) {
        if (!(element instanceof Instruction instruction)) {
            out.with(element);
            return;
        }
        place++;
        if (keepsPath) {
            before(out, instruction);
        }
        replace(out, instruction);
        if (isOnPath(instruction)) {
            tellPath(out, "endAt", room);
        }
    }

    private void before(CodeBuilder out, Instruction instruction) {
        int depth = loops.around(place).size();
        if (loops.startsAt(place)) {
            tellPath(out, "round", depth - 1, place);
        }
        if (loops.waitsAt(place)) {
            tellPath(out, "call", depth, place);
            out.invokestatic(HOOKS, "poll", MTD_void);
            tellPath(out, "endAt", room);
        }
        // Some compilers put a loop's condition last, and jump there first.
        if (instruction.opcode() == Opcode.GOTO) {
            int target = loops.targets(place).getFirst();
            List<Integer> heads = loops.around(target);
            for (int i = 0; i < heads.size(); i++) {
                if (heads.get(i) > place && heads.get(i) < target) {
                    tellPath(out, "round", i, heads.get(i));
                }
            }
        } else if (isOnPath(instruction)) {
            tellPath(out, "call", depth, place);
        } else if (instruction instanceof ReturnInstruction) {
            tellPath(out, "endAt", 0);
        }
    }

    private void tellPath(CodeBuilder out, String method, int... numbers) {
        out.aload(path).iload(base);
        for (int number : numbers) {
            out.loadConstant(number);
        }
        out.invokevirtual(PATH, method, MethodTypeDesc.of(CD_void, Collections.nCopies(numbers.length + 1, CD_int)));
    }

    private void replace(CodeBuilder out, Instruction instruction) {
        switch (instruction) {
            case FieldInstruction field when Calls.asksForAssertions(field) -> out.iconst_0();
            case FieldInstruction field
            when isProgramsStatic(field) ->
                out.invokedynamic(DynamicCallSiteDesc.of(
                        STATIC_FIELD,
                        field.name().stringValue(),
                        field.opcode() == Opcode.GETSTATIC
                                ? MethodTypeDesc.of(field.typeSymbol())
                                : MethodTypeDesc.of(CD_void, field.typeSymbol()),
                        field.owner().asSymbol()));
            case InvokeInstruction call -> call(out, call);
            case InvokeDynamicInstruction call
            when call.bootstrapArgs().stream().anyMatch(MethodRewriter::isLoose) ->
                out.invokedynamic(call.invokedynamic()
                        .asSymbol()
                        .withArgs(call.bootstrapArgs().stream()
                                .map(MethodRewriter::strict)
                                .toArray(ConstantDesc[]::new)));
            case ArrayStoreInstruction store
            when reportsStores -> {
                TypeKind kind = store.typeKind().asLoadable();
                out.storeLocal(kind, stored)
                        .dup2()
                        .loadLocal(kind, stored)
                        .with(store)
                        .invokestatic(HOOKS, "stored", MethodTypeDesc.of(CD_void, CD_Object, CD_int));
            }
            default -> out.with(instruction);
        }
    }

    private static boolean isProgramsStatic(FieldInstruction field) {
        return (field.opcode() == Opcode.GETSTATIC || field.opcode() == Opcode.PUTSTATIC)
                && !field.owner().asInternalName().startsWith("java/");
    }

    private void call(CodeBuilder out, InvokeInstruction call) {
        if (Calls.asksForClass(call)) {
            out.dup().invokestatic(HOOKS, "example", MethodTypeDesc.of(CD_void, CD_Object));
        }
        if (StrictFunctions.replace(call.owner().asInternalName(), call.name().stringValue())) {
            out.invokestatic(STRICT_MATH, call.name().stringValue(), call.typeSymbol());
        } else if (reportsStores && Calls.copiesArray(call)) {
            out.invokestatic(HOOKS, "arraycopy", call.typeSymbol());
        } else {
            out.with(call);
        }
        if (reportsStores && Calls.storesInBulk(call)) {
            out.invokestatic(HOOKS, "storedSomewhere", MTD_void);
        }
    }

    private static boolean isLoose(ConstantDesc constant) {
        return constant instanceof DirectMethodHandleDesc handle
                && StrictFunctions.replace(Calls.ownerOf(handle), handle.methodName());
    }

    private static ConstantDesc strict(ConstantDesc constant) {
        return constant instanceof DirectMethodHandleDesc handle && isLoose(handle)
                ? MethodHandleDesc.of(handle.kind(), STRICT_MATH, handle.methodName(), handle.lookupDescriptor())
                : constant;
    }
}
