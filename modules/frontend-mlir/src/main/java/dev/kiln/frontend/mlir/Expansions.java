package dev.kiln.frontend.mlir;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Spells out, each on its own line, the common operations that MLIR's GPU conversions refuse or get wrong. */
final class Expansions {
    private static final String VALUE = "(%[\\w.$#-]++)";
    private static final Pattern POWER =
            Pattern.compile("\\bmath\\.ipowi\\s++" + VALUE + "\\s*+,\\s*+" + VALUE + "\\s*+:\\s*+(i(?:8|16|32|64))\\b");
    private static final Pattern ASSERTION = Pattern.compile("\\bcf\\.assert\\s++" + VALUE + "\\s*+,\\s*+\" *+\"");
    private static final Pattern ATOMIC =
            Pattern.compile("\\bmemref\\.atomic_rmw\\s++(mul[fi]|maximumf|minimumf)\\s++" + VALUE
                    + "\\s*+,\\s*+(%[\\w.$#-]++\\s*+\\[[^\\]]{0,999}+])"
                    + "\\s*+:\\s*+\\((\\w++)\\s*+,([^%]{1,999}?)\\)\\s*+->\\s*+\\4\\b");

    /** With a negative exponent only 1 and -1 give more than 0, and the loop is right for both. */
    private static final String POWER_BODY = """
            %kiln.zero = arith.constant 0 : TYPE  %kiln.one = arith.constant 1 : TYPE
            %kiln.end:3 = scf.while (%kiln.p = %kiln.one, %kiln.b = %kiln.base, %kiln.e = %kiln.exponent)
                : (TYPE, TYPE, TYPE) -> (TYPE, TYPE, TYPE) {
              %kiln.more = arith.cmpi ne, %kiln.e, %kiln.zero : TYPE
              scf.condition(%kiln.more) %kiln.p, %kiln.b, %kiln.e : TYPE, TYPE, TYPE
            } do { ^bb0(%kiln.product: TYPE, %kiln.factor: TYPE, %kiln.bits: TYPE):
              %kiln.odd = arith.trunci %kiln.bits : TYPE to i1
              %kiln.by = arith.select %kiln.odd, %kiln.factor, %kiln.one : TYPE
              %kiln.next = arith.muli %kiln.product, %kiln.by : TYPE
              %kiln.square = arith.muli %kiln.factor, %kiln.factor : TYPE
              %kiln.rest = arith.shrui %kiln.bits, %kiln.one : TYPE
              scf.yield %kiln.next, %kiln.square, %kiln.rest : TYPE, TYPE, TYPE
            }
            %kiln.size = math.absi %kiln.base : TYPE
            %kiln.large = arith.cmpi ne, %kiln.size, %kiln.one : TYPE
            %kiln.negative = arith.cmpi slt, %kiln.exponent, %kiln.zero : TYPE
            %kiln.vanishes = arith.andi %kiln.large, %kiln.negative : i1
            %kiln.result = arith.select %kiln.vanishes, %kiln.zero, %kiln.end#0 : TYPE
            scf.yield %kiln.result : TYPE
            """;

    private Expansions() {}

    static String expand(MlirSource source, boolean rocdl) {
        String text = source.mentions("subgroup") ? Subgroups.expand(source.text(), rocdl) : source.text();
        if (source.mentions("math.ipowi")) {
            text = Syntax.replace(text, POWER, Expansions::power);
        }
        if (source.mentions("memref.atomic_rmw")) {
            text = Syntax.replace(text, ATOMIC, Expansions::atomic);
        }
        if (rocdl && source.mentions("cf.assert")) {
            // AMD's libraries cannot print the message.
            text = Syntax.replace(text, ASSERTION, found -> "scf.if " + found.group(1) + " {} else { llvm.intr.trap }");
        }
        return text;
    }

    private static String power(MatchResult found) {
        return ("scf.execute_region -> TYPE { " + POWER_BODY.replace('\n', ' ') + "}")
                .replace("TYPE", found.group(3))
                .replace("%kiln.base", found.group(1))
                .replace("%kiln.exponent", found.group(2));
    }

    private static String atomic(MatchResult found) {
        String type = " : " + found.group(4);
        String body = "%kiln.new = arith." + found.group(1) + " %kiln.old, " + found.group(2) + type
                + " memref.atomic_yield %kiln.new" + type;
        return ("memref.generic_atomic_rmw " + found.group(3) + " :" + found.group(5) + " { ^bb0(%kiln.old" + type
                        + "): " + body + " }")
                .replace('\n', ' ');
    }
}
