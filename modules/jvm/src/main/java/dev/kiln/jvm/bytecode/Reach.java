package dev.kiln.jvm.bytecode;

import dev.kiln.gpu.BlockSize;
import dev.kiln.jvm.data.Instances;
import dev.kiln.jvm.data.StrictFunctions;
import dev.kiln.jvm.data.World;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.Stream;
import dev.kiln.runtime.memory.BufferBacking;
import dev.kiln.target.CompileException;
import dev.kiln.target.internal.LiveLambda;
import dev.kiln.target.internal.ValueShape;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The methods that a kernel may reach, and what they need of the device. A virtual call may reach the method of any class
 * that the kernel creates, is given, or finds in a static field.
 */
public final class Reach {
    private final World world;
    private final Map<Class<?>, Map<String, MethodModel>> declared = new HashMap<>();
    private final IdentityHashMap<MethodModel, Node> nodes = new IdentityHashMap<>();
    private final Deque<Node> unread = new ArrayDeque<>();
    private final Set<Class<?>> instantiated = new LinkedHashSet<>();
    private final Set<Class<?>> haveStatics = new LinkedHashSet<>();
    private final Set<Selector> selectors = new LinkedHashSet<>();
    private final Set<Object> constants = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Node> blockSizes = new ArrayList<>();
    private boolean meets;
    private boolean needsRewriting;
    private boolean asksForClass;
    private boolean sharesRecords;
    private boolean mayStoreNull;

    private record Selector(Class<?> owner, String signature) {}

    private static final class Node {
        final Class<?> owner;
        final MethodModel method;
        final List<Node> callers = new ArrayList<>();

        /** Whether a stack does not tell one call of it from another: it is called in a loop, or chosen at run time. */
        boolean isRepeatedOrChosen;

        boolean meets;

        Node(Class<?> owner, MethodModel method) {
            this.owner = owner;
            this.method = method;
        }

        @Override
        public String toString() {
            return owner.getName() + "." + method.methodName();
        }
    }

    /** @param shapes those of the kernel's arguments */
    public Reach(World world, Method kernel, List<String> shapes) {
        this.world = world;
        String signature = signatureOf(kernel);
        resolve(kernel.getDeclaringClass(), signature);
        if (!Modifier.isStatic(kernel.getModifiers()) && !Modifier.isPrivate(kernel.getModifiers())) {
            select(new Selector(kernel.getDeclaringClass(), signature));
        }
        shapes.forEach(shape -> visit(ValueShape.parse(shape)));
        while (!unread.isEmpty()) {
            read(unread.remove());
        }
        Deque<Node> meeting = new ArrayDeque<>(
                nodes.values().stream().filter(node -> node.meets).toList());
        while (!meeting.isEmpty()) {
            Node node = meeting.remove();
            needsRewriting |= node.isRepeatedOrChosen;
            for (Node caller : node.callers) {
                if (!caller.meets) {
                    caller.meets = true;
                    meeting.add(caller);
                }
            }
        }
    }

    /** Returns whether the lanes of a subgroup may meet. */
    public boolean meets() {
        return meets;
    }

    /** Returns whether the kernel's own bytecode would not mean on the JVM what it does on a device. */
    public boolean needsRewriting() {
        return needsRewriting || (asksForClass && sharesRecords);
    }

    /** Returns whether a method both names null and stores to an array of objects. */
    public boolean mayStoreNull() {
        return mayStoreNull;
    }

    public boolean sharesRecords() {
        return sharesRecords;
    }

    /** Returns the program's classes that a thread may have to initialise. */
    public Set<Class<?>> classes() {
        Set<Class<?>> all = new LinkedHashSet<>(instantiated);
        all.addAll(haveStatics);
        nodes.values().forEach(node -> all.add(node.owner));
        return all;
    }

    /** Returns the size of a block that the kernel's methods state, as {@code x,y,z}. */
    public Optional<String> requiredBlock() {
        String first = blockSizes.isEmpty() ? null : blockOf(blockSizes.getFirst());
        for (Node other : blockSizes) {
            if (!blockOf(other).equals(first)) {
                throw new CompileException(other + " needs blocks of " + blockOf(other) + " threads, and "
                        + blockSizes.getFirst() + " of " + first + ". Give them one size, or launch them apart");
            }
        }
        return Optional.ofNullable(first);
    }

    private static String blockOf(Node node) {
        List<Integer> sizes = new ArrayList<>();
        for (AnnotationValue value : ((AnnotationValue.OfArray) blockSize(node).orElseThrow()).values()) {
            sizes.add(((AnnotationValue.OfInt) value).intValue());
        }
        if (sizes.isEmpty() || sizes.size() > 3 || Collections.min(sizes) < 1) {
            throw new CompileException(
                    "the @BlockSize of " + node + " is " + sizes + ". Give one to three positive sizes");
        }
        sizes.addAll(List.of(1, 1));
        return sizes.get(0) + "," + sizes.get(1) + "," + sizes.get(2);
    }

    private static Optional<AnnotationValue> blockSize(Node node) {
        return node.method.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .filter(annotation -> annotation.className().equalsString(BlockSize.class.descriptorString()))
                .map(annotation -> annotation.elements().getFirst().value())
                .findFirst();
    }

    private static String signatureOf(Method method) {
        return method.getName()
                + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .toMethodDescriptorString();
    }

    private void read(Node node) {
        if (blockSize(node).isPresent()) {
            blockSizes.add(node);
        }
        var loops = new Loops(node.method.code().orElseThrow());
        mayStoreNull |= loops.instructions.stream()
                .map(Instruction::opcode)
                .toList()
                .containsAll(List.of(Opcode.ACONST_NULL, Opcode.AASTORE));
        for (int i = 0; i < loops.instructions.size(); i++) {
            needsRewriting |= loops.waitsAt(i);
            try {
                switch (loops.instructions.get(i)) {
                    case InvokeInstruction call ->
                        call(node, call, !loops.around(i).isEmpty());
                    case InvokeDynamicInstruction call -> call.bootstrapArgs().forEach(this::constant);
                    case NewObjectInstruction creation ->
                        instantiate(world.named(creation.className().asInternalName()));
                    case FieldInstruction field when field.opcode() == Opcode.GETSTATIC -> readStatic(node, field);
                    case FieldInstruction field when field.opcode() == Opcode.PUTSTATIC -> ownerOfStatic(field);
                    default -> {}
                }
            } catch (TypeNotPresentException | LinkageError | ReflectiveOperationException _) {
                // The JVM says so if a thread comes here.
            }
        }
    }

    private void call(Node caller, InvokeInstruction call, boolean inLoop) {
        String owner = call.owner().asInternalName();
        String name = call.name().stringValue();
        asksForClass |= Calls.asksForClass(call);
        sharesRecords |= name.equals("sharedRecords");
        needsRewriting |= StrictFunctions.replace(owner, name);
        if (Calls.meets(owner, name)) {
            meets = true;
            caller.meets = true;
            needsRewriting |= inLoop;
        }
        Class<?> type = world.named(owner);
        Node callee = resolve(type, name + call.type());
        if (callee != null) {
            callee.callers.add(caller);
            callee.isRepeatedOrChosen |= inLoop;
        }
        boolean virtual = call.opcode() == Opcode.INVOKEVIRTUAL || call.opcode() == Opcode.INVOKEINTERFACE;
        boolean fixed = Modifier.isFinal(type.getModifiers())
                || (callee != null && callee.method.flags().has(AccessFlag.PRIVATE));
        if (virtual && !fixed) {
            select(new Selector(type, name + call.type()));
        }
    }

    private void constant(ConstantDesc constant) {
        if (constant instanceof DirectMethodHandleDesc handle
                && handle.refKind() >= MethodHandleInfo.REF_invokeVirtual) {
            String owner = Calls.ownerOf(handle);
            needsRewriting |= StrictFunctions.replace(owner, handle.methodName());
            lambda(handle.refKind(), owner, handle.methodName(), handle.lookupDescriptor());
        }
    }

    private void lambda(LiveLambda code) {
        lambda(code.kind(), code.owner(), code.name(), code.descriptor());
        instantiate(world.named(code.face()));
    }

    private void lambda(int kind, String owner, String name, String descriptor) {
        if (Calls.meets(owner, name)) {
            meets = true;
            needsRewriting = true;
        }
        Class<?> type = world.named(owner);
        choose(type, name + descriptor);
        if (kind == MethodHandleInfo.REF_newInvokeSpecial) {
            instantiate(type);
        } else if (kind != MethodHandleInfo.REF_invokeStatic) {
            select(new Selector(type, name + descriptor));
        }
    }

    private void visit(ValueShape shape) {
        if (shape.kind() == ValueShape.Kind.OBJECT || shape.kind() == ValueShape.Kind.LEAF) {
            shape.words().forEach(word -> instantiate(world.described(word)));
        } else if (shape.kind() == ValueShape.Kind.LAMBDA) {
            lambda(LiveLambda.ofWords(shape.words()));
        }
        shape.parts().forEach(this::visit);
    }

    private Class<?> ownerOfStatic(FieldInstruction field) {
        Class<?> owner = world.named(field.owner().asInternalName());
        supertypes(owner).stream().filter(World::isProgram).forEach(haveStatics::add);
        return owner;
    }

    private void readStatic(Node reader, FieldInstruction field) throws ReflectiveOperationException {
        Class<?> owner = ownerOfStatic(field);
        if (Calls.asksForAssertions(field)) {
            needsRewriting |= (boolean) valueOf(owner, field);
        } else if (World.isProgram(owner) && !field.typeSymbol().isPrimitive()) {
            visitConstant(valueOf(owner, field), reader);
        }
    }

    private Object valueOf(Class<?> owner, FieldInstruction field) throws ReflectiveOperationException {
        return Instances.LOOKUP
                .findStaticVarHandle(
                        owner,
                        field.name().stringValue(),
                        world.described(field.type().stringValue()))
                .get();
    }

    private void visitConstant(@Nullable Object root, Node reader) {
        for (var rest = new ArrayList<@Nullable Object>(Collections.singleton(root)); !rest.isEmpty(); ) {
            Object value = rest.removeLast();
            if (value instanceof Buffer || value instanceof BufferBacking) {
                // Its copies would wait for this very launch.
                throw new CompileException(reader + " takes a buffer, or a view of one, from a static field. Pass it"
                        + " to the kernel as an argument, or capture the view from a local variable");
            }
            if (value instanceof Device
                    || value instanceof Stream
                    || value instanceof Kernel
                    || value instanceof Launch) {
                throw new CompileException(
                        reader + " takes a " + value.getClass().getSimpleName()
                                + " from a static field, but a kernel cannot queue work or wait for it. Do that on the host");
            }
            if (value != null && constants.add(value)) {
                if (LiveLambda.isLambda(value.getClass())) {
                    lambda(LiveLambda.of(value));
                } else {
                    instantiate(value.getClass());
                }
                rest.addAll(Constants.partsOf(value));
            }
        }
    }

    private void select(Selector selector) {
        if (selectors.add(selector)) {
            List.copyOf(instantiated).forEach(type -> dispatch(type, selector));
            // An enum or a record may come from memory, and a lambda's interface may have default methods.
            choose(selector.owner, selector.signature);
            if (selector.owner.isSealed() && World.isProgram(selector.owner)) {
                List.of(selector.owner.getPermittedSubclasses()).forEach(this::instantiate);
            }
        }
    }

    private void instantiate(Class<?> type) {
        if (type.isArray()) {
            instantiate(type.componentType());
        } else if (World.isProgram(type) && instantiated.add(type)) {
            List.copyOf(selectors).forEach(selector -> dispatch(type, selector));
            // The JDK may call back whatever its own types declare.
            for (Class<?> supertype : supertypes(type)) {
                for (Method method : World.isProgram(supertype) ? new Method[0] : supertype.getMethods()) {
                    choose(type, signatureOf(method));
                }
            }
        }
    }

    private void dispatch(Class<?> type, Selector selector) {
        if (selector.owner.isAssignableFrom(type)) {
            choose(type, selector.signature);
        }
    }

    private void choose(Class<?> type, String signature) {
        Node node = resolve(type, signature);
        if (node != null) {
            node.isRepeatedOrChosen = true;
        }
    }

    /** Finds the code that a class has or inherits for a method, and notes that it is reached. */
    private @Nullable Node resolve(Class<?> type, String signature) {
        for (Class<?> owner : World.isProgram(type) ? supertypes(type) : List.<Class<?>>of()) {
            MethodModel method =
                    declared.computeIfAbsent(owner, Reach::methodsOf).get(signature);
            if (method != null) {
                return nodes.computeIfAbsent(method, _ -> {
                    unread.add(new Node(owner, method));
                    return unread.getLast();
                });
            }
        }
        return null;
    }

    /** Returns a class, its superclasses, and then their interfaces. */
    private static List<Class<?>> supertypes(Class<?> type) {
        List<Class<?>> all = new ArrayList<>();
        for (Class<?> next = type; next != null; next = next.getSuperclass()) {
            all.add(next);
        }
        for (int i = 0; i < all.size(); i++) {
            all.addAll(List.of(all.get(i).getInterfaces()));
        }
        return all;
    }

    private static Map<String, MethodModel> methodsOf(Class<?> type) {
        Map<String, MethodModel> methods = new HashMap<>();
        ClassFiles.of(type).ifPresent(bytes -> {
            for (MethodModel method : ClassFile.of().parse(bytes).methods()) {
                if (method.code().isPresent()) {
                    methods.put(method.methodName().stringValue() + method.methodType(), method);
                }
            }
        });
        return methods;
    }
}
