package dev.kiln.llvm.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.backport.Backports;
import dev.kiln.llvm.compat.LineTable;
import dev.kiln.llvm.compat.NewerIr;
import dev.kiln.llvm.compat.OwnLines;
import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.BitcodeMagic;
import dev.kiln.target.internal.IrTextLimit;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.SourcePath;
import java.util.List;
import java.util.Locale;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;

/** Reads text and bitcode into one context, for one back end. */
public final class Parser {
    private static final String BUFFER_NAME = "ir";

    private final LlvmContext context;
    private final Backend backend;

    public Parser(LlvmContext context, Backend backend) {
        this.context = context;
        this.backend = backend;
    }

    /** Parses and verifies what a user wrote. The content decides between text and bitcode, as it does in LLVM. */
    public LLVMModuleRef parseUserModule(KernelModule source) {
        return parseUserModule(source, false);
    }

    /** Likewise, and with line information if that is asked for. */
    public LLVMModuleRef parseUserModule(KernelModule source, boolean lineInfo) {
        byte[] bytes = source.bytes();
        String name = source.name();
        if (BitcodeMagic.starts(bytes)) {
            int major = BitcodeHeader.majorVersion(bytes);
            if (major > Llvm.MAJOR_VERSION) {
                throw error(
                        name,
                        0,
                        0,
                        "this is bitcode from LLVM " + major + ", and Kiln reads bitcode up to LLVM "
                                + Llvm.MAJOR_VERSION
                                + ". Pass it as text: compile with -S -emit-llvm, or run llvm-dis");
            }
            return adopt(parseBitcode(bytes, name, false), name, "");
        } else if (source.language().equals("bc")) {
            throw error(
                    name,
                    0,
                    0,
                    "this is not LLVM bitcode: it is empty or its first bytes are wrong."
                            + " If it is text, give it the extension .ll");
        }
        IrTextLimit.check(name, bytes);
        String newer = source.text();
        boolean fromFrontEnd = LineTable.isIn(newer);
        try {
            String text = source.option(ModuleKeys.PRINTED).isEmpty() ? NewerIr.translate(newer, name) : newer;
            LLVMModuleRef module = parseText(text, name);
            Backports.apply(module, text, backend.triple(), context);
            adopt(module, name, text);
            if (fromFrontEnd) {
                SourceLines.keepFirstCalls(module);
                if (!lineInfo) {
                    LLVMStripModuleDebugInfo(module);
                }
            }
            return lineInfo && needsOwnLines(module, name) ? withOwnLines(module, text, source) : module;
        } catch (CompileException e) {
            throw fromFrontEnd ? LineTable.relocate(e, newer, name) : e;
        }
    }

    /** IR under the name of another kind of file is a front end's, and its lines are not that file's. */
    private static boolean needsOwnLines(LLVMModuleRef module, String name) {
        return LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") == 0
                && (name.toLowerCase(Locale.ROOT).endsWith(".ll") || !name.contains("."));
    }

    /** Parses the text again, now that any error in it has been reported as the user wrote it. */
    private LLVMModuleRef withOwnLines(LLVMModuleRef plain, String text, KernelModule source) {
        try {
            LLVMModuleRef module = parseText(OwnLines.add(text, SourcePath.of(source)), source.name());
            Metadata.setFlag(module, "Debug Info Version", LLVMDebugMetadataVersion());
            Backports.apply(module, text, backend.triple(), context);
            return adopt(module, source.name(), text);
        } catch (CompileException e) {
            context.warn(
                    "it gets no line information, for Kiln cannot tell its instructions apart. Print it with opt -S");
            return plain;
        }
    }

    private LLVMModuleRef adopt(LLVMModuleRef module, String name, String text) {
        var layout = LLVMGetModuleDataLayout(module);
        if (LLVMPointerSize(layout) != Long.BYTES || LLVMByteOrder(layout) != LLVMLittleEndian) {
            throw error(name, 0, 0, "its data layout is not 64-bit little-endian. Compile it for a 64-bit GPU");
        }
        backend.adopt(module);
        verify(module, name, text);
        return module;
    }

    /** Parses what a trusted compiler wrote, which states its own layout and is valid. It needs no back end. */
    public static LLVMModuleRef parseCompilerOutput(LlvmContext context, KernelModule output) {
        if (output.language().equals("bc")) {
            return parseBitcode(context, output.bytes(), output.name(), false);
        }
        IrTextLimit.check(output.name(), output.bytes());
        return parseText(context, "", NewerIr.translate(output.text(), output.name()), output.name());
    }

    /** Parses text that LLVM 20 can read. */
    public LLVMModuleRef parseText(String text, String name) {
        return parseText(context, backend.layout(), text, name);
    }

    private static LLVMModuleRef parseText(LlvmContext context, String layout, String text, String name) {
        // Loads with no alignment take it from the layout as they are parsed. A layout in the text still wins.
        String prefix = "target datalayout = \"" + layout + "\"\n";
        try (var memory = new NativeMemory()) {
            var module = new LLVMModuleRef();
            PointerPointer<?> message = memory.slots(1);
            var buffer = Ir.buffer((prefix + text).getBytes(UTF_8), BUFFER_NAME);
            if (LLVMParseIRInContext(context.ref(), buffer, module, message) != 0) {
                throw syntaxError(name, Ir.message(message));
            }
            return module;
        }
    }

    /** Parses bitcode; if lazily, a function's body is read only when it is linked. */
    LLVMModuleRef parseBitcode(byte[] bytes, String name, boolean lazily) {
        return parseBitcode(context, bytes, name, lazily);
    }

    private static LLVMModuleRef parseBitcode(LlvmContext context, byte[] bytes, String name, boolean lazily) {
        var module = new LLVMModuleRef();
        var buffer = Ir.buffer(bytes, BUFFER_NAME);
        boolean failed;
        if (lazily) {
            failed = LLVMGetBitcodeModuleInContext2(context.ref(), buffer, module) != 0;
        } else {
            failed = LLVMParseBitcodeInContext2(context.ref(), buffer, module) != 0;
        }
        if (failed || !lazily) {
            LLVMDisposeMemoryBuffer(buffer);
        }
        if (failed) {
            throw error(
                    name,
                    0,
                    0,
                    "cannot read this bitcode: " + context.takeErrors() + ". It is damaged, or newer than LLVM "
                            + Llvm.MAJOR_VERSION + ". Compile it again, or pass text");
        }
        return module;
    }

    private void verify(LLVMModuleRef module, String name, String text) {
        if (LLVMGetModuleDebugMetadataVersion(module) != LLVMDebugMetadataVersion()
                && LLVMStripModuleDebugInfo(module) != 0) {
            context.warn("its debug info has no valid \"Debug Info Version\" flag, and is ignored");
        }
        String faults = faults(module);
        if (faults.isEmpty()) {
            return;
        }
        if (LLVMStripModuleDebugInfo(module) == 0 || !faults(module).isEmpty()) {
            throw error(name, lineOfCulprit(faults, text), 0, "invalid IR: " + Messages.shorten(faults));
        }
        context.warn("its debug info is invalid, and is ignored: "
                + faults.lines().findFirst().orElse(""));
    }

    /** Returns what the verifier says, or "" if the module is valid. */
    static String faults(LLVMModuleRef module) {
        try (var memory = new NativeMemory()) {
            PointerPointer<?> message = memory.slots(1);
            boolean broken = LLVMVerifyModule(module, LLVMReturnStatusAction, message) != 0;
            String text = Ir.message(message);
            return broken ? text : "";
        }
    }

    /** The verifier has no line numbers, but it prints the instruction, which is often as the user wrote it. */
    private static int lineOfCulprit(String faults, String text) {
        String[] lines = faults.split("\n", 3);
        String culprit = lines.length < 2 ? "" : lines[1].strip();
        int at = culprit.length() < 4 ? -1 : text.indexOf(culprit);
        if (at < 0 || text.indexOf(culprit, at + 1) >= 0) {
            return 0;
        }
        return 1 + (int) text.chars().limit(at).filter(c -> c == '\n').count();
    }

    /** LLVM writes "ir:LINE:COLUMN: error: MESSAGE", then the line and a caret. */
    private static CompileException syntaxError(String name, String message) {
        String[] parts = message.split(":", 5);
        if (parts.length < 5 || !parts[1].matches("\\d{1,9}") || !parts[2].matches("\\d{1,9}")) {
            return error(name, 0, 0, Messages.shorten(message));
        }
        int line = Integer.parseInt(parts[1]) - 1;
        return error(name, line, Integer.parseInt(parts[2]), "invalid IR: " + Messages.shorten(parts[4]));
    }

    private static CompileException error(String name, int line, int column, String message) {
        return new CompileException(List.of(Diagnostic.error(message).at(name, line, column)));
    }
}
