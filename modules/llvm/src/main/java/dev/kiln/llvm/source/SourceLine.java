package dev.kiln.llvm.source;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Where the source has an instruction. */
public record SourceLine(String file, int line, int column) {
    /** Returns the use of a symbol in an accepted file, or else the nearest call there that leads to one. */
    static Optional<SourceLine> ofUse(LLVMValueRef symbol, Predicate<String> acceptsFile) {
        Deque<LLVMValueRef> pending = new ArrayDeque<>(Ir.users(symbol));
        Set<Long> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            LLVMValueRef user = pending.remove();
            if (!seen.add(user.address())) {
                continue;
            }
            if (LLVMIsAInstruction(user) == null) {
                pending.addAll(Ir.users(user));
                continue;
            }
            int[] length = new int[1];
            String file = Ir.string(LLVMGetDebugLocFilename(user, length), length[0]);
            if (LLVMGetDebugLocLine(user) > 0 && acceptsFile.test(file)) {
                return Optional.of(new SourceLine(file, LLVMGetDebugLocLine(user), LLVMGetDebugLocColumn(user)));
            }
            pending.addAll(Ir.users(Ir.parent(user)));
        }
        return Optional.empty();
    }
}
