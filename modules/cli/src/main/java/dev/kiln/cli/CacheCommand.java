package dev.kiln.cli;

import dev.kiln.compiler.DiskCache;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show or empty the cache of compiled kernels. KILN_CACHE_DIR moves it.",
        footerHeading = "%nExamples:%n",
        footer = {"  kiln cache info", "  kiln cache clear"})
final class CacheCommand implements Action {
    @Parameters(paramLabel = "info|clear", description = "clear removes only the cache's own files.")
    String action = "";

    @Override
    public int run(Terminal terminal) {
        DiskCache cache = DiskCache.defaults();
        if (Words.oneOf(action, "cache action", List.of("info", "clear")).equals("clear")) {
            long entries = cache.entries();
            cache.clear();
            terminal.println("removed " + entries + (entries == 1 ? " entry" : " entries") + " from " + cache.folder());
            return 0;
        }
        terminal.println("folder:  " + cache.folder());
        terminal.println("entries: " + cache.entries());
        terminal.println("size:    " + cache.size() + " bytes");
        terminal.println("limit:   " + cache.limit() + " bytes");
        cache.problem().ifPresent(problem -> terminal.println("unused:  " + problem));
        return 0;
    }
}
