#!/usr/bin/env bats
load common

setup_file() {
    export BRONCA_LIBRARY=${BIN:-$ROOT/bin}/../lib/libbronca.so
    # A sanitized library needs its runtime loaded before anything else.
    PRELOAD=$(ldd "$BRONCA_LIBRARY" | awk '/libasan/ { print $3 }')
    export PRELOAD
}

host() {
    LD_PRELOAD=$PRELOAD ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 "$@"
}

@test "only prefixed symbols are exported, and all those of the header" {
    diff <(nm -D --defined-only "$BRONCA_LIBRARY" | awk '{ print $3 }' | sort) \
        <(grep -oE '^[a-z].*bronca_[a-z_]+\(' "$ROOT/include/bronca.h" | grep -oE 'bronca_\w+\($' |
            tr -d '(' | sort)
}

@test "Python gets the numbers of the program, from any folder, and nothing else is printed" {
    posts=$ROOT/pipelines/sample-tweets.txt
    host python3 "$ROOT/examples/classify.py" <"$posts" >found 2>errors
    bronca "$posts" | tsvexport --to tsv --no-header --columns prediction,probability,raw |
        awk -F'\t' '{ printf "%s\t%.6f\t%s\n", $1, $2, $3 }' | diff - found
    same "$(cat errors)" ''
}

@test "Python is told of a bad model" {
    refuses 1 'classify.py: missing.model: cannot open' \
        host python3 "$ROOT/examples/classify.py" missing.model
}

@test "the example application publishes, holds and asks for review" {
    cc -std=c11 -Wall -Wextra -Werror -I"$ROOT/include" "$ROOT/examples/moderate.c" \
        "$BRONCA_LIBRARY" -Wl,-rpath,"${BRONCA_LIBRARY%/*}" -o moderate
    run -0 --separate-stderr host ./moderate $'mal \xff escrito' 'Buenos días a todos' \
        $'Cállate,\n"idiota" de mierda' '' 'Gracias por la ayuda'
    same "$output" $'review: error\npublish\nhold\nreview: empty\npublish'
}
