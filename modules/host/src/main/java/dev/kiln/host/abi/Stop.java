package dev.kiln.host.abi;

import java.util.List;

/** Why a kernel ended its launch early. Stored objects hold the codes, so new reasons go last. */
public enum Stop {
    TRAP("executed a trap"),
    ASSERTION("failed an assertion"),
    UNREACHABLE("reached code that is unreachable or whose behaviour is undefined"),
    STACK_OVERFLOW("ran out of stack; recurse less deeply, or keep large arrays in a buffer"),
    NO_MEMORY("found no memory for its threads' local variables; use smaller blocks or smaller local arrays"),
    DIVERGENT_BARRIER("has threads waiting at different barriers, so that none can be reached by all. Every thread of"
            + " a block that has not returned must come to the same barrier: move it out of the divergent branch"
            + " or loop"),
    SANITIZER("was ended by the sanitizer");

    private final String description;

    Stop(String description) {
        this.description = description;
    }

    /** Returns the number in the launch record, where 0 means that nothing stopped. */
    public int code() {
        return 1 + List.of(values()).indexOf(this);
    }

    public static Stop ofCode(int code) {
        return values()[code - 1];
    }

    /** Returns words that follow the kernel's name. */
    public String description() {
        return description;
    }
}
