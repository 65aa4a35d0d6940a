package dev.kiln.e2e.manual;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.kiln.e2e.manual.Page.Block;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the results that a sample states, and compares them with what it printed. */
final class Results {
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)(?://|/\\*|# )\\s*(.*)");
    private static final Pattern PRINT = Pattern.compile("System\\.out|\\bprint(ln|f)?\\(");
    private static final Pattern LINE_NUMBER = Pattern.compile("line (\\d+)(?:: (.*))?");
    private static final Pattern REMARK = Pattern.compile("[^\\d\\[]+ [^\\d\\[]+");

    private Results() {}

    /** Returns the output that the comments after a block's prints state. Any other comment must be no result. */
    static String inComments(Block block) {
        var stated = new StringBuilder();
        List<String> lines = block.text().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher comment = COMMENT.matcher(lines.get(i));
            if (!comment.find()) {
                continue;
            }
            if (PRINT.matcher(lines.get(i)).region(0, comment.start()).find()) {
                stated.append(comment.group(1).replace(", then ", "\n")).append('\n');
            } else {
                requireRemark(block, i + 1, comment.group(1));
            }
        }
        return stated.toString();
    }

    /** Requires the whole output to be what is stated, in which {@code ...} stands for any text. */
    static void compare(String place, String stated, String printed) {
        String pattern = Stream.of(stated.strip().split(" ?\\.\\.\\. ?", -1))
                .map(Pattern::quote)
                .collect(joining(".*"));
        assertTrue(
                Pattern.compile(pattern, Pattern.DOTALL)
                        .matcher(printed.strip())
                        .matches(),
                () -> place + " states\n" + stated + "\nbut prints\n" + printed);
    }

    private static void requireRemark(Block block, int line, String comment) {
        String place = block.page() + ":" + (block.line() + line);
        String remark = comment;
        Matcher numbered = LINE_NUMBER.matcher(comment);
        if (numbered.matches()) {
            assertEquals(line, Integer.parseInt(numbered.group(1)), place + " is another line of its sample");
            remark = numbered.group(2);
        }
        assertTrue(
                remark == null || REMARK.matcher(remark).matches(),
                place + ": '" + comment + "' may be a result that nothing checks. Put a result after a println, and"
                        + " write a remark as two or more words with no number");
    }
}
