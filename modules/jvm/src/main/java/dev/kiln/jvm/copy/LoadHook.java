package dev.kiln.jvm.copy;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.jvm.data.Instances;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.target.KilnException;
import dev.kiln.target.process.NativeCaller;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a class after the JVM's agents have. A coverage tool knows a class by the checksum of its file, so it must be
 * shown the original bytes. JVMTI calls the hooks for a class that is being defined in the order in which they were added.
 */
@SuppressWarnings("restricted")
final class LoadHook {
    private static final int JVMTI_VERSION = 0x30010200;
    private static final int CLASS_FILE_LOAD_HOOK = 54;
    private static final int FIRST_EVENT = 50;

    // Places in the tables of functions, from 0.
    private static final int GET_ENV = 6;
    private static final int SET_EVENT_NOTIFICATION_MODE = 1;
    private static final int ALLOCATE = 45;
    private static final int SET_EVENT_CALLBACKS = 121;

    private static final NativeCaller C = new NativeCaller(Linker.nativeLinker().downcallHandle(NativeCaller.SHAPE));

    private static volatile @Nullable Request pending;

    private static final long JVMTI = install();

    private static final class Request {
        final Thread thread = Thread.currentThread();
        final String name;
        final UnaryOperator<byte[]> rewrite;

        @Nullable
        Throwable failure;

        boolean served;

        Request(String name, UnaryOperator<byte[]> rewrite) {
            this.name = name.replace('.', '/');
            this.rewrite = rewrite;
        }
    }

    private LoadHook() {}

    private static long install() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG, 2);
            MemorySegment getVms = SymbolLookup.libraryLookup(System.mapLibraryName("jvm"), Arena.global())
                    .findOrThrow("JNI_GetCreatedJavaVMs");
            C.call(getVms, out.address(), 1, out.address() + Long.BYTES);
            call(out.get(JAVA_LONG, 0), GET_ENV, out.address(), JVMTI_VERSION, 0);
            long jvmti = out.get(JAVA_LONG, 0);

            var shape =
                    FunctionDescriptor.ofVoid(Collections.nCopies(10, JAVA_LONG).toArray(new MemoryLayout[0]));
            MethodHandle hook = MethodHandles.lookup()
                    .findStatic(
                            LoadHook.class,
                            "onLoad",
                            MethodType.methodType(
                                    void.class, long.class, long.class, long.class, long.class, long.class));
            hook = MethodHandles.permuteArguments(hook, shape.toMethodType(), 4, 6, 7, 8, 9);
            MemorySegment stub = Linker.nativeLinker().upcallStub(hook, shape, Arena.global());
            // Its first call loads classes, which must not happen within the loading of another.
            C.call(stub, 0, 0);
            MemorySegment callbacks = arena.allocate(ADDRESS, CLASS_FILE_LOAD_HOOK - FIRST_EVENT + 1);
            callbacks.setAtIndex(ADDRESS, CLASS_FILE_LOAD_HOOK - FIRST_EVENT, stub);
            call(jvmti, SET_EVENT_CALLBACKS, callbacks.address(), callbacks.byteSize(), 0);
            return jvmti;
        } catch (ReflectiveOperationException e) {
            throw Instances.unchecked(e);
        }
    }

    /** Calls a function of a JNI or JVMTI interface, which is a pointer to its table. */
    private static void call(long self, int function, long first, long second, long third) {
        long entry = word(word(self).get(JAVA_LONG, 0) + (long) function * Long.BYTES)
                .get(JAVA_LONG, 0);
        int error = (int) C.call(MemorySegment.ofAddress(entry), self, first, second, third);
        if (error != 0) {
            throw new KilnException("the device jvm cannot rewrite a kernel beside this JVM's agents: JVMTI gives the"
                    + " error " + error + ". Run with no -javaagent");
        }
    }

    private static MemorySegment word(long address) {
        return Bytes.at(address, Long.BYTES);
    }

    /** Defines a class from its original bytes, and rewrites those on the way. The hook is on only meanwhile. */
    static synchronized Class<?> defineAfterAgents(
            String name, byte[] bytes, UnaryOperator<byte[]> rewrite, Function<byte[], Class<?>> define) {
        // Defining a class loads its supertypes.
        Request outer = pending;
        var request = new Request(name, rewrite);
        call(JVMTI, SET_EVENT_NOTIFICATION_MODE, 1, CLASS_FILE_LOAD_HOOK, 0);
        pending = request;
        try {
            Class<?> type = define.apply(bytes);
            if (request.failure != null) {
                throw Instances.unchecked(request.failure);
            }
            return type;
        } finally {
            pending = outer;
            call(JVMTI, SET_EVENT_NOTIFICATION_MODE, outer == null ? 0 : 1, CLASS_FILE_LOAD_HOOK, 0);
        }
    }

    /** The JVM calls this for each class that any thread loads. An exception would end the process. */
    @SuppressWarnings({"UnusedMethod", "ReferenceEquality"})
    private static void onLoad(long name, long length, long data, long newLength, long newData) {
        Request request = pending;
        if (request == null || request.thread != Thread.currentThread() || request.served || name == 0) {
            return;
        }
        // Agents load classes of their own, and so does what follows.
        request.served = true;
        try {
            if (!Bytes.at(name, Integer.MAX_VALUE).getString(0).equals(request.name)) {
                request.served = false;
                return;
            }
            // The length is a C int.
            byte[] bytes =
                    request.rewrite.apply(Bytes.at(data, length & 0xffffffffL).toArray(JAVA_BYTE));
            call(JVMTI, ALLOCATE, bytes.length, newData, 0);
            Bytes.at(word(newData).get(JAVA_LONG, 0), bytes.length).copyFrom(MemorySegment.ofArray(bytes));
            Bytes.at(newLength, Integer.BYTES).set(JAVA_INT, 0, bytes.length);
        } catch (Throwable e) {
            request.failure = e;
        }
    }
}
