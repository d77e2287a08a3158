#!/usr/bin/env bats
load common

setup_file() {
    cc -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror "$ROOT/examples/moderate.c" -lyajl \
        -o "$BATS_FILE_TMPDIR/moderate"
}

@test "the example application gets each verdict before it sends the next post" {
    run -0 --separate-stderr timeout 60 "$BATS_FILE_TMPDIR/moderate" $'mal \xff escrito' \
        'Buenos días a todos' $'Cállate,\n"idiota" de mierda' '' 'Gracias por la ayuda'
    same "$output" $'review: error\npublish\nhold\nreview: empty\npublish'
}
