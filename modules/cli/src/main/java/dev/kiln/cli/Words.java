package dev.kiln.cli;

import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.Suggestions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the values of options. */
final class Words {
    private Words() {}

    /** Returns the word in lower case, if it is one of the choices. */
    static String oneOf(String word, String what, List<String> choices) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (!choices.contains(lower)) {
            throw new UsageException("unknown " + what + " '" + word + "'." + Suggestions.didYouMean(word, choices)
                    + " Use one of: " + String.join(", ", choices));
        }
        return lower;
    }

    static int number(String word, String what, int least, int most) {
        try {
            int value = Integer.parseInt(word.strip());
            if (value >= least && value <= most) {
                return value;
            }
            throw outOfRange(word, what, least, most);
        } catch (NumberFormatException e) {
            throw outOfRange(word, what, least, most);
        }
    }

    static Duration seconds(String word, String what) {
        try {
            double seconds = new BigDecimal(word).doubleValue();
            if (seconds > 0) {
                return Duration.ofNanos(Math.max(1, (long) (seconds * 1e9)));
            }
            throw new UsageException(what + " must be more than 0 seconds, not " + word);
        } catch (NumberFormatException e) {
            throw new UsageException(what + " takes a number of seconds, such as 30 or 0.5, not '" + word + "'");
        }
    }

    /** Splits at white space. Quotes group, a backslash escapes, and nothing is expanded. */
    static List<String> split(String text, String what) {
        List<String> words = new ArrayList<>();
        var word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
                continue;
            }
            inWord = true;
            if (c == '\\' && quote != '\'' && i + 1 < text.length() && !Platform.isWindows()) {
                word.append(text.charAt(++i));
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new UsageException(what + " opens a quote (" + quote + ") and does not close it: " + text);
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }

    private static UsageException outOfRange(String word, String what, int least, int most) {
        return new UsageException(
                what + " must be a whole number from " + least + " to " + most + ", not '" + word + "'");
    }
}
