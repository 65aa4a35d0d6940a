package dev.kiln.frontend.cpp.route;

import dev.kiln.frontend.cpp.source.Request;
import java.util.List;
import java.util.Optional;

/** The route and the standard that the user has forced, if any. */
record Choice(Optional<Route> route, Optional<Integer> standard) {
    private static final String AUTO = "auto";
    private static final List<Integer> STANDARDS = List.of(11, 14, 17, 20, 23);

    static Choice of(Request request) {
        return new Choice(
                request.module().route().filter(name -> !name.equals(AUTO)).map(name -> route(name, request)),
                request.module().standard().map(name -> standard(name, request)));
    }

    private static Route route(String name, Request request) {
        for (Route route : Route.values()) {
            if (route.toString().equals(name)) {
                return route;
            }
        }
        throw request.error("unknown route '" + name + "'. The routes are auto, builtin, toolkit and nvcc");
    }

    private static int standard(String name, Request request) {
        for (int year : STANDARDS) {
            if (name.equals("c++" + year) || name.equals("gnu++" + year)) {
                return year;
            }
        }
        throw request.error("unknown C++ standard '" + name + "'. Name c++11, c++14, c++17, c++20 or c++23");
    }
}
