package dev.kiln.frontend.cpp.route;

import dev.kiln.frontend.cpp.errors.Remedies;
import dev.kiln.frontend.cpp.route.Failure.Reach;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.spi.Translation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Takes each route until one compiles the module and the target accepts the result. For one thread. */
public final class RouteSearch {
    /** A list this long may have been cut. */
    private static final int MANY_ERRORS = 20;

    private final Request request;
    private final Choice choice;
    private final Deque<Route> routes = new ArrayDeque<>();
    private final List<Failure> failures = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean standardMatters = true;

    private RouteSearch(Request request) {
        this.request = request;
        choice = Choice.of(request);
        for (Route route : Route.values()) {
            if (choice.route().isPresent() ? choice.route().get() == route : route.suits(request)) {
                routes.add(route);
            }
        }
    }

    /** Returns the first translation. Its fallback goes on with the search. */
    public static Translation translate(Request request) {
        return new RouteSearch(request).next();
    }

    private Translation next() {
        while (!routes.isEmpty()) {
            Route route = routes.remove();
            Optional<String> obstacle = route.obstacle(request);
            if (obstacle.isPresent()) {
                notes.add("The " + route + " route cannot be taken: " + obstacle.get());
                continue;
            }
            Optional<Translation> translation = take(route);
            if (translation.isPresent()) {
                return translation.get();
            }
        }
        throw failures.isEmpty() ? request.error(notes.getFirst()) : furthest();
    }

    private Optional<Translation> take(Route route) {
        List<Diagnostic> previous = List.of();
        for (int standard :
                choice.standard().isPresent() ? List.of(choice.standard().get()) : route.standards()) {
            try {
                Translation translation = route.translate(request, standard);
                return Optional.of(translation
                        .withProperty(ModuleKeys.ROUTE, route.toString())
                        .withProperty(ModuleKeys.STANDARD, "c++" + standard)
                        .withFallback(refusal -> afterRefusal(route, translation, refusal)));
            } catch (CompileException e) {
                if (note(route, e).reach() != Reach.END_OF_SOURCE
                        || !standardMatters
                        || (standard == 20 && lacksName(e))) {
                    break;
                }
                // A plain mistake should not cost two runs of every slow compiler.
                standardMatters = !e.diagnostics().equals(previous) || previous.size() >= MANY_ERRORS;
                previous = e.diagnostics();
            }
        }
        return Optional.empty();
    }

    /** An older standard declares no more names. */
    private static boolean lacksName(CompileException failure) {
        String message = failure.diagnostics().getFirst().message();
        return message.startsWith("use of undeclared identifier") || message.startsWith("unknown type name");
    }

    private Failure note(Route route, CompileException e) {
        if (Thread.currentThread().isInterrupted()) {
            throw e;
        }
        boolean noKernel = e instanceof Request.NoKernelException;
        // Another route has other macros, so it may see a kernel that is under a condition.
        if (noKernel
                && !(request.text().contains("__global__") && request.text().contains("#if"))) {
            throw e;
        }
        Failure failure = noKernel
                ? Failure.ofTarget(route, e, failures.size())
                : Failure.ofSource(route, e, request.module().name());
        if (failure.reach() == Reach.NOWHERE) {
            if (failures.isEmpty()) {
                throw e;
            }
            String cause = String.join(
                    "\n", String.valueOf(e.getMessage()).lines().limit(3).toList());
            notes.add("The " + route + " route failed too: " + cause);
        }
        failures.add(failure);
        return failure;
    }

    private Translation afterRefusal(Route route, Translation refused, CompileException refusal) {
        if (Thread.currentThread().isInterrupted()) {
            throw refusal;
        }
        try {
            return refused.fallback().orElseThrow(() -> refusal).apply(refusal);
        } catch (CompileException explained) {
            failures.add(Failure.ofTarget(route, explained, failures.size()));
            return next();
        }
    }

    private CompileException furthest() {
        Failure best = Collections.max(failures, Failure.byProgress());
        if (best.reach() == Reach.TARGET && (notes.isEmpty() || best.route() == Route.BUILTIN)) {
            return best.exception();
        }
        List<Diagnostic> errors = new ArrayList<>();
        for (Diagnostic error : best.exception().diagnostics()) {
            errors.add(Remedies.explain(error, request));
        }
        // The first obstacle is the one to remove.
        if (!notes.isEmpty()) {
            errors.set(0, Remedies.withLine(errors.getFirst(), notes.getFirst()));
        }
        return new CompileException(errors);
    }
}
