package dev.kiln.target.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * The enum or record that a Java kernel declares for a parameter. Its signature has only the numbers, so a property of the
 * kernel tells a launch the rest.
 *
 * @param parameter the index in the kernel's signature
 * @param name the class's name, as {@link Class#getName} gives it
 * @param constants for each of the parameter's scalars, how many constants its enum has, or -1 if it is a number
 */
public record DeclaredClass(int parameter, String name, List<Integer> constants) {
    public static final String PROPERTY = "java-types";

    public static String format(List<DeclaredClass> all) {
        var text = new StringJoiner(";");
        for (DeclaredClass declared : all) {
            var counts = new StringJoiner(",");
            for (int count : declared.constants) {
                counts.add(Integer.toString(count));
            }
            text.add(declared.parameter + " " + counts + " " + declared.name);
        }
        return text.toString();
    }

    public static List<DeclaredClass> parse(String text) {
        List<DeclaredClass> all = new ArrayList<>();
        for (String entry : text.split(";", -1)) {
            String[] words = entry.split(" ", 3);
            List<Integer> constants = new ArrayList<>();
            for (String count : words[1].split(",", -1)) {
                constants.add(Integer.valueOf(count));
            }
            all.add(new DeclaredClass(Integer.parseInt(words[0]), words[2], constants));
        }
        return all;
    }
}
