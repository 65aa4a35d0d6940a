package dev.kiln.llvm.compat;

import java.util.Map;

/** Renumbers address spaces in the text that LLVM printed, since its C API cannot change a value's type. */
public final class AddressSpaces {
    private AddressSpaces() {}

    /**
     * A plain {@code ptr} is in space 0, and no variable may be. Parsing gives the intrinsics the names of their new types.
     */
    public static String renumber(String text, String name, Map<Integer, Integer> spaces) {
        var tokens = new Tokens(text, name);
        var edits = new Edits(tokens);
        for (int token = 0; token < tokens.count(); token++) {
            if (tokens.is(token, "addrspace")) {
                int space = Integer.parseInt(tokens.text(token + 2));
                edits.replace(token + 2, Integer.toString(spaces.getOrDefault(space, space)));
            } else if (tokens.is(token, "ptr")
                    && !tokens.is(token + 1, "addrspace")
                    && !namesFunction(tokens, token + 1)) {
                edits.replace(token, "ptr addrspace(" + spaces.getOrDefault(0, 0) + ")");
            }
        }
        return edits.apply();
    }

    /** Metadata may, and a function stays where it is. Before a call or a definition, the type is that of the result. */
    private static boolean namesFunction(Tokens tokens, int token) {
        return tokens.first(token) == '@' && tokens.first(token + 1) != '(';
    }
}
