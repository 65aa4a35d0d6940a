package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitive;
import dev.kiln.target.KilnException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions, shared arrays and check sites of one kernel. Kernels share none of them, so each stands alone. */
final class KernelUnit {
    private static final int MAX_CALL_DEPTH = 200;

    final Program program;
    final Waiting waiting;
    private final Map<String, Function> functions = new HashMap<>();
    private final Set<MethodInfo> running = new HashSet<>();
    private final Map<String, Integer> sites = new LinkedHashMap<>();
    private final Map<Op, String> sharedArrays = new HashMap<>();

    /** Whether a thread can learn anything from another. */
    boolean cooperates;

    boolean hasLoops;

    KernelUnit(Program program, Waiting waiting) {
        this.program = program;
        this.waiting = waiting;
    }

    /** Returns what the loops of the kernel, now translated, have to do. */
    Waiting neededWaiting() {
        return !cooperates || !hasLoops ? Waiting.NONE : sites.isEmpty() ? Waiting.MARKED : Waiting.POLLED;
    }

    /** Translates a method once for each list of exact argument types. Returns null if the call is refused. */
    @Nullable
    Function function(MethodInfo method, List<Type> arguments, @Nullable Place caller) {
        if (caller != null && (running.contains(method) || running.size() >= MAX_CALL_DEPTH)) {
            program.report(
                    caller, running.contains(method) ? Refusals.recursion(method) : Refusals.tooDeep(MAX_CALL_DEPTH));
            return null;
        }
        var key = new StringBuilder(method.owner.name + "." + method.name + method.descriptor);
        for (Type argument : arguments) {
            key.append(argument.descriptor);
        }
        // A library's failure is reported at the user's line, so each line gets its own copy of what can fail.
        String line = caller != null && Classes.isLibrary(method.owner.name)
                ? caller.inUsersCode().toString()
                : "";
        Function function = functions.getOrDefault(key.toString(), functions.get(key + line));
        if (function == null) {
            running.add(method);
            try {
                function = new MethodTranslator(this, method, caller).translate(arguments);
            } catch (KilnException e) {
                throw e;
            } catch (RuntimeException e) {
                throw ClassInfo.damaged("the code of " + method, e);
            }
            running.remove(method);
            functions.put(function.canFail ? key + line : key.toString(), function);
        }
        return function;
    }

    /** Returns the number of a check site, from 1. */
    int site(String kind, String message, Place place) {
        String site = place.inUsersCode().site(kind, message);
        sites.putIfAbsent(site, sites.size() + 1);
        return sites.getOrDefault(site, 0);
    }

    String sites() {
        return String.join("\n", sites.keySet());
    }

    /** Returns the address of the block's array that a call in the source stands for. */
    String sharedArray(Op call, Primitive element, int length) {
        String name = sharedArrays.get(call);
        if (name == null) {
            name = program.privateName("shared");
            sharedArrays.put(call, name);
            program.append(name + " = internal addrspace(3) global [" + Math.max(1, length) + " x " + element.stored
                    + "] undef, align 16");
        }
        return name;
    }
}
