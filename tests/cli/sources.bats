#!/usr/bin/env bats
load common

# clang 14 exports the function that picks among the clones, even of a static function.
@test "no two VECTORISED functions share a name, so that clang can link them" {
    grep -rhoE '^VECTORISED [^(]+' "$ROOT/common" | sed 's/.*[ *]//' | sort >names
    same "$(uniq -d names)" ''
}
