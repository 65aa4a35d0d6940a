package dev.kiln.llvm.link;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.compat.LineTable;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.Diagnostic;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Keeps, of a front end's {@link LineTable}, where each function that is only declared is first called. */
public final class SourceLines {
    private static final String LINE = "kiln.line";
    private static final String COLUMN = "kiln.column";

    private SourceLines() {}

    /** Notes the places on the declarations, where they outlive the table. */
    static void keepFirstCalls(LLVMModuleRef module) {
        for (LLVMValueRef function : Ir.functions(module)) {
            LLVMValueRef first = null;
            for (LLVMValueRef call : Ir.calls(function)) {
                int line = LLVMGetDebugLocLine(call);
                first = line > 0 && (first == null || line < LLVMGetDebugLocLine(first)) ? call : first;
            }
            if (first != null && !Ir.isDefined(function)) {
                Attributes.setString(function, LINE, String.valueOf(LLVMGetDebugLocLine(first)));
                Attributes.setString(function, COLUMN, String.valueOf(LLVMGetDebugLocColumn(first)));
            }
        }
    }

    /** Places a message about a symbol at its first call in the source, if that is known. */
    public static Diagnostic at(Diagnostic message, String file, LLVMValueRef symbol) {
        boolean function = LLVMIsAFunction(symbol) != null;
        return message.at(file, function ? number(symbol, LINE) : 0, function ? number(symbol, COLUMN) : 0);
    }

    private static int number(LLVMValueRef function, String key) {
        String text = Attributes.getString(function, key);
        return text != null && text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    }
}
