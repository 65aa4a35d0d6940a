package dev.kiln.target.tool;

import java.util.Collection;
import java.util.Locale;

/** Guesses what a mistyped name was meant to be. Thread-safe. */
public final class Suggestions {
    private static final int MAX_LENGTH = 200;

    private Suggestions() {}

    /** Returns {@code " Did you mean 'x'?"} for the nearest known name, or "" if none is near. */
    public static String didYouMean(String typed, Collection<String> known) {
        String best = "";
        int least = Math.max(2, typed.length() / 3) + 1;
        for (String name : known) {
            if (typed.length() <= MAX_LENGTH && name.length() <= MAX_LENGTH) {
                int distance = distance(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
                if (distance < least && distance < name.length()) {
                    least = distance;
                    best = name;
                }
            }
        }
        return best.isEmpty() ? "" : " Did you mean '" + best + "'?";
    }

    private static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
