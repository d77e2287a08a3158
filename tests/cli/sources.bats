#!/usr/bin/env bats
load common

# clang 14 exports the function that picks among the clones, even of a static function.
@test "no two VECTORISED functions share a name, so that clang can link them" {
    grep -rhoE '^VECTORISED [^(]+' "$ROOT/common" | sed 's/.*[ *]//' | sort >names
    same "$(uniq -d names)" ''
}

@test "a folder includes only its own layer and those below it" {
    layers='base bytes language learning formats stages tools library server'
    allowed=
    for layer in $layers; do
        allowed+="|$layer"
        run -1 grep -rP "#include \"(?!(common/(${allowed#|})|include)/)" "$ROOT/common/$layer"
    done
    same "$(cd "$ROOT/common" && echo *)" "$(xargs -n1 <<<"$layers" | sort | xargs)"
    run -1 grep -r '"common/learning/bert/' "$ROOT/common/learning/neural"
    run -1 grep -r '"common/formats/export/' "$ROOT/common/formats/input"
}

@test "the headers of the core can be included together" {
    (cd "$ROOT" && find common filters include -name '*.h' -not -path '*/tools/*' \
        -not -path '*/input/*' -not -path '*/export/*' -printf '#include "%p"\n') >all.c
    cc -std=c11 -D_GNU_SOURCE -I"$ROOT" -fsyntax-only all.c
}
