package dev.kiln.llvm.compat;

import dev.kiln.llvm.compat.Tokens.Item;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Intrinsics whose name or operands changed after LLVM 20. A renamed one loses its declaration, since the parser
 * declares any intrinsic that it knows. One with no equivalent stays, to be reported by name after parsing.
 */
final class Intrinsics {
    static final String BARRIER = "@llvm.nvvm.barrier.cta.";

    private final Tokens tokens;
    private final Edits edits;
    private final Set<String> standIns = new HashSet<>();

    /** The last token of the last declaration that was removed. */
    private int removedUpTo = -1;

    Intrinsics(Tokens tokens, Edits edits) {
        this.tokens = tokens;
        this.edits = edits;
    }

    /** Rewrites a call, or else the declaration that starts at the token {@code declaration}. */
    void rewrite(int callee, int declaration) {
        String name = tokens.text(callee);
        List<Item> arguments = tokens.items(callee + 1);
        boolean declared = declaration >= 0;
        if (name.startsWith("@llvm.lifetime.") && arguments.size() == 1) {
            edits.insertBefore(callee + 2, declared ? "i64, " : "i64 -1, ");
        } else if (name.startsWith("@llvm.masked.") && arguments.size() == 3) {
            if (name.startsWith("@llvm.masked.load") || name.startsWith("@llvm.masked.gather")) {
                restoreAlignment(arguments.get(0), declared);
            } else if (name.startsWith("@llvm.masked.store") || name.startsWith("@llvm.masked.scatter")) {
                restoreAlignment(arguments.get(1), declared);
            }
        } else if (callee > removedUpTo) {
            boolean barrierZero =
                    !arguments.isEmpty() && tokens.is(arguments.getFirst().to() - 1, "0");
            String older = olderName(name, arguments.size(), barrierZero);
            String standIn = older == null ? StandIns.definition(name, barrierZero) : null;
            if (declared && (older != null || standIn != null)) {
                removedUpTo = tokens.endOfEntity(callee);
                edits.replace(declaration, removedUpTo, "");
            } else if (older != null) {
                edits.replace(callee, older.endsWith(")") ? tokens.last(callee + 1) : callee, older);
            } else if (standIn != null) {
                edits.replace(callee, StandIns.name(name, barrierZero));
                if (standIns.add(standIn)) {
                    edits.append(standIn);
                }
            }
        }
    }

    private void restoreAlignment(Item pointer, boolean declared) {
        int align = tokens.find(pointer, "align");
        String alignment = "1";
        if (align >= 0 && Tokens.isCount(tokens.text(align + 1))) {
            alignment = tokens.text(align + 1);
            edits.replace(align, align + 1, "");
        }
        edits.insertBefore(pointer.to(), declared ? ", i32" : ", i32 " + alignment);
    }

    /** A name that ends in brackets replaces the arguments too. */
    private static @Nullable String olderName(String name, int arguments, boolean barrierZero) {
        if (name.startsWith(BARRIER)) {
            return switch (name.substring(BARRIER.length())) {
                case "sync.aligned.all" -> barrierZero ? "@llvm.nvvm.barrier0()" : "@llvm.nvvm.bar.sync";
                case "sync.aligned.count", "sync.aligned" -> "@llvm.nvvm.barrier";
                case "sync.all" -> "@llvm.nvvm.barrier.sync";
                case "sync.count", "sync" -> "@llvm.nvvm.barrier.sync.cnt";
                default -> null;
            };
        } else if (name.startsWith("@llvm.vector.partial.reduce.add.")) {
            return "@llvm.experimental" + name.substring("@llvm".length());
        }
        return switch (name) {
            case "@llvm.reloc.none" -> arguments == 1 ? "@llvm.donothing()" : null;
            case "@llvm.nvvm.fabs.f16", "@llvm.nvvm.fabs.v2f16", "@llvm.nvvm.fabs.f32", "@llvm.nvvm.fabs.f64" ->
                name.replace(".nvvm", "");
            case "@llvm.nvvm.fabs.bf16" -> "@llvm.nvvm.abs.bf16";
            case "@llvm.nvvm.fabs.v2bf16" -> "@llvm.nvvm.abs.bf16x2";
            case "@llvm.nvvm.fabs.ftz.f32", "@llvm.nvvm.ex2.approx.f32", "@llvm.nvvm.ex2.approx.ftz.f32" ->
                name.replace(".f32", ".f");
            case "@llvm.nvvm.ex2.approx.f64" -> "@llvm.nvvm.ex2.approx.d";
            case "@llvm.nvvm.ex2.approx.v2f16" -> "@llvm.nvvm.ex2.approx.f16x2";
            default -> null;
        };
    }
}
