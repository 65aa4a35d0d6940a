package dev.kiln.frontend.cpp.source;

import dev.kiln.target.ElementType;
import java.util.Optional;
import java.util.regex.Pattern;

/** C++ types and kernel names, as compilers print them, in Kiln's terms. */
public final class CppNames {
    private static final Pattern NUMBER_SUFFIX = Pattern.compile("\\b(\\d+)[ULul]+\\b");

    private CppNames() {}

    /** People write {@code reduce<float, 256>}, whatever the type of the number. */
    public static String kernel(String printed) {
        return printed.indexOf('<') < 0
                ? printed
                : NUMBER_SUFFIX.matcher(printed).replaceAll("$1");
    }

    /** Returns the type that a buffer must have for a pointer to this type. A pointer to bytes may view any memory. */
    public static Optional<ElementType> element(String type) {
        return scalar(type).filter(element -> element.size() > 1);
    }

    public static Optional<ElementType> scalar(String type) {
        return Optional.ofNullable(
                switch (type) {
                    case "bool" -> ElementType.I1;
                    case "char", "signed char", "unsigned char" -> ElementType.I8;
                    case "short", "unsigned short" -> ElementType.I16;
                    case "int", "unsigned int", "wchar_t" -> ElementType.I32;
                    case "long", "unsigned long", "long long", "unsigned long long" -> ElementType.I64;
                    case "__half", "_Float16" -> ElementType.F16;
                    case "float" -> ElementType.F32;
                    case "double" -> ElementType.F64;
                    default -> null;
                });
    }
}
