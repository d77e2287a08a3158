#!/usr/bin/env bats
load common

export no_proxy=127.0.0.1

# serve LIMIT [SHA256]
serve() {
    seq 1000 >original
    python3 "$ROOT/tests/cli/flaky_server.py" original "$1" \
        "${2:-$(sha256sum <original | cut -c-64)}" >served 2>/dev/null 3>&- &
    server=$!
    until [ -s served ]; do sleep 0.05; done
    site=http://127.0.0.1:$(head -n 1 served)
}

teardown() {
    [ -z "${server:-}" ] || kill "$server"
}

download() {
    "$ROOT/scripts/download" "$@"
}

@test "a download that breaks off carries on from where it was" {
    serve 1500
    download "$site/file" 'a folder/copy'
    cmp original 'a folder/copy'
    same "$(tail -n +2 served | xargs) $(ls 'a folder')" '0 1500 3000 copy'
}

@test "a later call carries on too, but not with the start of another file" {
    serve 0
    refuses 1 'run this again to carry on' download "$site/file" copy
    head -c 3893 original >copy.partial
    download "$site/file" copy
    cmp original copy
    echo other >again.partial
    download "file://$PWD/original" again
    cmp original again
}

@test "a download with the wrong hash is thrown away" {
    serve 9000 "$(printf '0%.0s' {1..64})"
    refuses 1 'arrived damaged: its SHA-256' download "$site/file" copy
    same "$(echo copy*)" 'copy*'
}

@test "a failure names its cause" {
    serve 9000
    refuses 1 'check the name' download "$site/absent" copy
    OPTIONAL=yes run -3 download "$site/absent" copy
    mkdir empty
    refuses 1 'curl is not installed' env PATH="$PWD/empty" "$ROOT/scripts/download" "$site/file" copy
}
