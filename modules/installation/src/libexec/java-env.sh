# shellcheck shell=bash
# Sourced by the scripts: sets JAVA_HOME to a JDK 25 or later, and a locale in which Java can name any file.

is_java_25() {
    local key value
    [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
    while IFS='=' read -r key value; do
        if [ "$key" = JAVA_VERSION ]; then
            value=${value#\"}
            [ "${value%%[!0-9]*}" -ge 25 ]
            return
        fi
    done <"$1/release"
    return 1
}

find_java_25() {
    local home on_path
    if is_java_25 "${JAVA_HOME:-}"; then return; fi
    on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || on_path=
    for home in "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* "${HOME:-}"/.sdkman/candidates/java/* \
        "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
        if is_java_25 "$home"; then
            JAVA_HOME=$home
            return
        fi
    done
    echo "kiln: Kiln needs a JDK 25 or later, and none is in JAVA_HOME, on PATH or in the usual folders." >&2
    echo "Install one (apt install openjdk-25-jdk, or sdk install java 25-tem), or set JAVA_HOME to it." >&2
    exit 1
}

find_java_25
export JAVA_HOME

if [ "$(locale charmap 2>/dev/null)" != UTF-8 ]; then export LC_ALL=C.UTF-8; fi
