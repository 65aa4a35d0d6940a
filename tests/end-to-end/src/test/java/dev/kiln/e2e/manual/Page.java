package dev.kiln.e2e.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual. */
record Page(Path path, String text) {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern BLOCK = Pattern.compile(
            "(?ms)^(?<excuse> *<!-- Not run: [^\n]+ -->\n)? *```(?<language>\\S*) *(?<file>[^\n]*)\n(?<text>.*?)^ *```");

    /**
     * A fenced block.
     *
     * @param line the page's line that holds the opening fence
     * @param file the name that follows the language, or nothing
     * @param excused whether a comment before it says why it is not run
     */
    record Block(String page, int line, String language, String file, String text, boolean excused) {
        String place() {
            return page + ":" + line;
        }
    }

    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(read(ROOT.resolve("README.md"))));
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path path : docs.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                pages.add(read(path));
            }
        }
        return pages;
    }

    static Page read(Path path) throws IOException {
        return new Page(path, Files.readString(path));
    }

    String name() {
        return path.getFileName().toString();
    }

    List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            blocks.add(new Block(
                    name(),
                    (int) text.substring(0, block.start("text")).lines().count(),
                    block.group("language"),
                    block.group("file"),
                    block.group("text").stripTrailing().stripIndent() + "\n",
                    block.group("excuse") != null));
        }
        return blocks;
    }

    /** Returns the text outside the blocks. */
    String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }
}
