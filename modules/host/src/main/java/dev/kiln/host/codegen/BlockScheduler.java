package dev.kiln.host.codegen;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes, as LLVM text, each kernel's entry and the loops that take a block's threads from state to state. */
final class BlockScheduler {
    private static final String REGION = IrLibrary.read("region.ll");
    private static final String FAILURES = IrLibrary.read("failures.ll");
    private static final String BLOCK =
            "ptr %worker, ptr %arguments, ptr %shared, ptr %spills, ptr %locals, ptr %states";
    /** A fixed state that matches none, for the loop that resumes any other. */
    private static final int ANY = -1;

    private static final String BODY_AND_ENTRY = """
            declare i32 @${BODY}(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, ptr, ptr, ptr, ptr, ptr, i32, i32)
            define void @${BODY}.entry(ptr %launch) noinline optnone {
              %area = alloca [${SHARED_AREA} x i8], align 1024
              call void @kiln.host.work(ptr %launch, ptr @${BODY}.block, ptr %area, i64 ${SPILL_BYTES}, i64 ${LOCAL_BYTES})
              ret void
            }
            """;

    /** {@link RuntimeCode} defines those that are called. */
    private static final String RUNTIME = """
            declare void @kiln.host.work(ptr, ptr, ptr, i64, i64) nounwind
            declare i32 @kiln.host.pick(ptr, ptr, i32, ptr) nounwind
            declare void @kiln.host.sweep(ptr, ptr, ptr, ptr, ptr, ptr, ptr) nounwind
            declare void @kiln.host.gather.${WIDE}(ptr, ptr, i32, i32, i32) nounwind
            """;

    private final StringBuilder text = new StringBuilder(RUNTIME);
    private int loops;

    static String entryOf(ThreadBody body) {
        return body.symbol + ".entry";
    }

    /** @param opening under the sanitizer, the instructions with which each block begins */
    void add(ThreadBody body, Coroutine coroutine, @Nullable String opening) {
        SuspendPoints pauses = coroutine.pauses;
        Map<String, String> words = new HashMap<>();
        words.put("BODY", body.symbol);
        words.put("SPILL_BYTES", Long.toString(coroutine.frame.spillBytes()));
        words.put("LOCAL_BYTES", Long.toString(coroutine.frame.localBytes()));
        words.put("ARGUMENT_BYTES", Integer.toString(Math.max(1, body.signature.argumentBytes())));
        words.put("PAUSES", Boolean.toString(!pauses.points.isEmpty()));
        words.put("SWEEP_END", Integer.toString(pauses.firstWait));
        words.put("GATHERED", "false");
        text.append(IrLibrary.fill(BODY_AND_ENTRY, words));
        for (int state : coroutine.fixedStates) {
            addRegion(body, state, words);
        }
        if (pauses.onlyFailures && opening == null) {
            text.append(IrLibrary.fill(FAILURES, words));
            return;
        }
        boolean hasOthers = coroutine.fixedStates.size() <= pauses.points.size();
        if (hasOthers) {
            words.put("GATHERED", Boolean.toString(pauses.meets));
            addRegion(body, ANY, words);
        }
        addBlock(body, coroutine, hasOthers, opening);
    }

    private void addRegion(ThreadBody body, int state, Map<String, String> words) {
        words.put("REGION", region(body, state));
        words.put("FIXED_STATE", Integer.toString(state));
        words.put("STATE", state == ANY ? "%state" : Integer.toString(state));
        words.put("ALL_RUN", Boolean.toString(state == ThreadBody.START));
        // The loop for any state is a switch, which is not worth copying or vectorising. A width of 0 is LLVM's choice.
        words.put("SIZE", state == ANY ? "optsize" : "");
        words.put("WIDTH", state == ANY ? "1" : "0");
        words.put("LOOP", Integer.toString(loops++));
        text.append(IrLibrary.fill(REGION, words));
    }

    private void addBlock(ThreadBody body, Coroutine coroutine, boolean hasOthers, @Nullable String opening) {
        SuspendPoints pauses = coroutine.pauses;
        line("define void @" + body.symbol + ".block(" + BLOCK + ") {");
        if (opening != null) {
            line(opening);
        }
        line("call void @" + region(body, ThreadBody.START) + "(" + BLOCK + ", i32 0)");
        if (!pauses.points.isEmpty()) {
            String fault = faultRecord(body.signature);
            line("br label %pick\npick:");
            line("%state = call i32 @kiln.host.pick(ptr %worker, ptr %states, i32 " + pauses.firstBarrier + ", ptr "
                    + fault + ")");
            if (opening != null) {
                line("call void @kiln.host.picked(i32 %state, i32 " + pauses.firstBarrier + ")");
            }
            line("switch i32 %state, label " + (hasOthers ? "%other" : "%done") + " [ i32 -1, label %done");
            var cases = coroutine.fixedStates.subList(1, coroutine.fixedStates.size());
            for (int state : cases) {
                line("i32 " + state + ", label %state" + state);
            }
            line("]");
            for (int state : cases) {
                line("state" + state + ":");
                resume(body, state);
            }
            if (hasOthers) {
                line("other:");
                if (pauses.meets) {
                    line("call void @kiln.host.gather.${WIDE}(ptr %worker, ptr %states, i32 %state, i32 "
                            + pauses.firstWait + ", i32 " + pauses.firstBarrier + ")");
                }
                resume(body, ANY);
            }
            line("done:");
        }
        if (opening != null) {
            line("call void @kiln.host.end_block()");
        }
        line("ret void\n}");
    }

    private String faultRecord(KernelSignature kernel) {
        int index = kernel.parameters().indexOf(Parameter.fault());
        if (index < 0) {
            return "null";
        }
        line("%fault.slot = getelementptr i8, ptr %arguments, i64 " + kernel.offset(index));
        line("%fault = load ptr, ptr %fault.slot, align 1");
        return "%fault";
    }

    private void resume(ThreadBody body, int state) {
        line("call void @" + region(body, state) + "(" + BLOCK + ", i32 %state)");
        line("br label %pick");
    }

    private static String region(ThreadBody body, int state) {
        return body.symbol + (state == ANY ? ".other" : ".state" + state);
    }

    private void line(String line) {
        text.append(line).append('\n');
    }

    String text() {
        return text.toString();
    }
}
