# shellcheck shell=bash
# Commands in the examples that would never end, or would change the machine, are only checked.

# Every target must exist.
make() {
    local word
    for word; do
        [[ $word == -* || $word == *=* ]] || grep -q "^$word:" "$MAKE_RULES"
    done
}

# Its options are read, and it never listens.
broncad() {
    command broncad "$@" --help
}

man() {
    compgen -G "$ROOT/man/${*: -1}.[1-9]"
}

sudo() {
    [ "$1" != make ] || "$@"
}

tail() {
    if [ "$1" = -f ]; then cat "${@:2}"; else command tail "$@"; fi
}

# The examples run with pipefail, under which the real one would fail the stages before it.
head() {
    command head "$@"
    [ ! -p /dev/stdin ] || cat >/dev/null
}
