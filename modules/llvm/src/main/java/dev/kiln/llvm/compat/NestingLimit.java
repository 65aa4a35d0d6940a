package dev.kiln.llvm.compat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits nesting that brackets do not show: types, metadata and aliases that hold each other by name. */
final class NestingLimit {
    static final int MAX_METADATA_DEPTH = 50_000;

    private static final class Node {
        final int name;
        int next;
        int last = -1;
        int depth = 1;

        Node(int name) {
            this.name = name;
        }
    }

    private final Tokens tokens;
    private final List<Integer> types = new ArrayList<>();
    private final List<Integer> metadata = new ArrayList<>();
    private final List<Integer> aliases = new ArrayList<>();
    private int global = -1;

    NestingLimit(Tokens tokens) {
        this.tokens = tokens;
    }

    void assignment(int equals) {
        if (tokens.first(equals - 1) == '!') {
            metadata.add(equals - 1);
        } else if (tokens.is(equals + 1, "type") && tokens.first(equals - 1) == '%') {
            types.add(equals - 1);
        } else if (tokens.first(equals - 1) == '@') {
            global = equals - 1;
        }
    }

    /** Notes that the global last assigned is an alias. LLVM follows each alias to the end of its chain. */
    void alias() {
        if (global >= 0) {
            aliases.add(global);
        }
        global = -1;
    }

    void check() {
        check(types, '%', Tokens.MAX_NESTING, "types");
        check(aliases, '@', Tokens.MAX_NESTING, "aliases");
        check(metadata, '!', MAX_METADATA_DEPTH, "metadata nodes");
    }

    /** A depth-first walk with its own stack. Cycles are legal in metadata, and LLVM reports those in types. */
    private void check(List<Integer> names, char sigil, int limit, String what) {
        if (names.size() <= limit) {
            return;
        }
        Map<String, Node> nodes = new HashMap<>();
        for (int name : names) {
            nodes.put(tokens.text(name), new Node(name));
        }
        Deque<Node> path = new ArrayDeque<>();
        for (int name : names) {
            enter(nodes.get(tokens.text(name)), path);
            while (!path.isEmpty()) {
                Node node = path.getFirst();
                if (path.size() > limit || node.depth > limit) {
                    throw tokens.error(
                            node.name,
                            what + " are nested too deeply: the limit is " + limit + " levels. Flatten them");
                } else if (node.next > node.last) {
                    path.removeFirst();
                    continue;
                }
                boolean holds = tokens.first(node.next) == sigil && tokens.first(node.next + 1) != '*';
                Node inner = holds ? nodes.get(tokens.text(node.next)) : null;
                if (!enter(inner, path)) {
                    if (inner != null && inner.next > inner.last) {
                        node.depth = Math.max(node.depth, inner.depth + 1);
                    }
                    node.next++;
                }
            }
        }
    }

    private boolean enter(@Nullable Node node, Deque<Node> path) {
        if (node == null || node.last >= 0) {
            return false;
        }
        node.next = node.name + 2;
        node.last = tokens.endOfEntity(node.name + 1);
        path.addFirst(node);
        return true;
    }
}
