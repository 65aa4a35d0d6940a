package dev.kiln.llvm.compat;

import dev.kiln.llvm.compat.Tokens.Item;

/** Takes out of debug information the detail that LLVM 20 has no field for. Lines, scopes and variables stay. */
final class DebugInfo {
    private DebugInfo() {}

    static void debugRecord(Tokens tokens, Edits edits, int token) {
        if (tokens.is(token, "#dbg_declare_value")) {
            edits.replace(token, "#dbg_value");
        }
    }

    static void node(Tokens tokens, Edits edits, int token) {
        if (!tokens.startsWith(token, "!DI") || !tokens.opens(token + 1, '(')) {
            return;
        }
        String kind = tokens.text(token);
        boolean newKind = kind.equals("!DISubrangeType") || kind.equals("!DIFixedPointType");
        if (newKind) {
            edits.replace(token, "!DIBasicType");
        }
        boolean keptOne = false;
        for (Item item : tokens.items(token + 1)) {
            int from = item.from();
            String field = tokens.text(from);
            boolean computed = tokens.first(from + 1) == '!' && (field.equals("size:") || field.equals("offset:"));
            if (computed || (newKind ? !isBasic(field) : isNew(kind, field))) {
                boolean commaAfter = !keptOne && tokens.first(item.to()) == ',';
                edits.replace(keptOne ? from - 1 : from, commaAfter ? item.to() : item.to() - 1, "");
            } else {
                keptOne = true;
                if (field.equals("sourceLanguageName:")) {
                    edits.replace(from, item.to() - 1, "language: " + language(tokens.text(from + 1)));
                } else if (field.equals("cc:") && tokens.is(from + 1, "DW_CC_LLVM_DeviceKernel")) {
                    edits.replace(from + 1, "DW_CC_LLVM_OpenCLKernel");
                }
            }
        }
    }

    private static boolean isBasic(String field) {
        return field.equals("name:") || field.equals("size:") || field.equals("align:") || field.equals("encoding:");
    }

    private static boolean isNew(String kind, String field) {
        return switch (field) {
            case "atomGroup:", "atomRank:", "keyInstructions:", "sourceLanguageVersion:", "dialect:" -> true;
            case "enumKind:", "bitStride:", "dataSize:" -> true;
            case "column:", "isArtificial:", "coroSuspendIdx:" -> kind.equals("!DILabel");
            default -> false;
        };
    }

    private static String language(String name) {
        return switch (name) {
            case "DW_LNAME_C_plus_plus", "DW_LNAME_HIP" -> "DW_LANG_C_plus_plus";
            case "DW_LNAME_Fortran" -> "DW_LANG_Fortran95";
            case "DW_LNAME_Rust" -> "DW_LANG_Rust";
            case "DW_LNAME_Julia" -> "DW_LANG_Julia";
            case "DW_LNAME_Python" -> "DW_LANG_Python";
            default -> "DW_LANG_C";
        };
    }
}
