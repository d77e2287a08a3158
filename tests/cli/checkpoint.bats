#!/usr/bin/env bats
load common

# A folder stands in for the hub.
publish() {
    mkdir -p hub/owner/tiny/resolve
    cp -r "$ROOT/tests/reference/bert/tiny-bert" hub/owner/tiny/resolve/main
}

download() {
    MAKEFLAGS='' make -s -C "$ROOT" checkpoint HF_ENDPOINT="file://$PWD/hub" ENCODER="$1" \
        CHECKPOINT="$PWD/my models/tiny" BIN="${BIN:-bin}" -o "${BIN:-bin}/nntrain" "${@:2}"
}

@test "make checkpoint downloads what nntrain reads, once" {
    publish
    download owner/tiny
    same "$(cd 'my models/tiny' && echo *)" 'config.json model.safetensors tokenizer.json'
    cmp hub/owner/tiny/resolve/main/model.safetensors 'my models/tiny/model.safetensors'
    download owner/tiny | grep 'already there'
}

@test "a failed download leaves nothing" {
    publish
    refuses 2 'check the name' download owner/absent
    rm hub/owner/tiny/resolve/main/model.safetensors
    refuses 2 'weights in other forms are not read' download owner/tiny
    same "$(ls 'my models')" ''
}

@test "a revision is fetched from its own path" {
    publish
    mkdir -p hub/owner/tiny/resolve/refs/pr
    mv hub/owner/tiny/resolve/main hub/owner/tiny/resolve/refs/pr/3
    download owner/tiny REVISION=refs/pr/3
    [ -e 'my models/tiny/model.safetensors' ]
}

@test "an encoder that cannot be used is refused before its weights are asked for" {
    publish
    rm hub/owner/tiny/resolve/main/model.safetensors
    sed -i 's/"bert"/"deberta"/' hub/owner/tiny/resolve/main/config.json
    refuses 2 'model_type is "deberta"' download owner/tiny
}
