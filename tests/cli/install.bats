#!/usr/bin/env bats
load common

# make_here ARGUMENT...: installs the programs under test as they are.
make_here() {
    local bin=${BIN:-$ROOT/bin}
    MAKEFLAGS='' make -s -C "$ROOT" --assume-old=all "$@" \
        BIN="$(realpath --relative-to="$ROOT" "$bin")" FILTERS="$(cd "$bin" && echo *)"
}

setup_file() {
    export TREE="$BATS_FILE_TMPDIR/moved tree"
    (umask 077 && make_here install DESTDIR="$BATS_FILE_TMPDIR/stage" PREFIX='/opt/my bronca')
    mv "$BATS_FILE_TMPDIR/stage/opt/my bronca" "$TREE"
}

# offers WORD...: what Tab offers for the last word.
offers() {
    # shellcheck disable=SC2016 # expanded by the inner shell
    PATH=$TREE/bin:$PATH bash -c '
        source "$TREE/share/bash-completion/completions/$1" && complete -p "$1" >/dev/null
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _bronca "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"' bash "$@"
}

@test "a moved tree gives the checkout's verdicts" {
    classify='normalize | umustats | svmpredict --explain'
    sh -c "$classify" <"$ROOT/pipelines/sample-tweets.txt" >expected
    PATH=$TREE/bin /bin/sh -c "$classify" <"$ROOT/pipelines/sample-tweets.txt" | cmp - expected
}

@test "runpipe, through a link and without PATH, finds its pipelines and programs" {
    ln -s "$TREE/bin/runpipe" .
    head -n 41 "$SAMPLE" >train.tsv
    PATH='' ./runpipe run1 train run1 train.tsv
    same "$(PATH='' ./runpipe run1 predict run1 train.tsv | column prediction | wc -l)" 40
    ./runpipe --print run1.yaml train run1 | grep -F "$TREE/share/bronca/pipelines/sample.vec"
}

@test "a pipeline file of the user's comes before a bundled one" {
    sed /umustats/d "$ROOT/pipelines/fast.yaml" >fast.yaml
    same "$(runpipe --print fast.yaml train mine | grep -c umustats)" 0
    refuses 1 'slow: cannot open' runpipe slow train mine
}

@test "everyone can read the tree, and the licences are in it" {
    same "$(find "$TREE/" -mindepth 1 -not -perm -004)" ''
    ls "$TREE"/share/doc/bronca/{LICENSE,GPL-3.0.txt,Apache-2.0.txt}
    for file in "$TREE"/share/bronca/models/*.{model,table}; do
        grep "^models/${file##*/}:" "$TREE/share/doc/bronca/NOTICE"
    done
}

@test "install removes an earlier release's files, and uninstall all but the user's" {
    cp -a "$TREE" tree
    touch tree/bin/other tree/share/bronca/lexicons/topics/{old,mine}.txt
    echo share/bronca/lexicons/topics/old.txt >>tree/share/bronca/manifest
    make_here install PREFIX="$PWD/tree"
    # shellcheck disable=SC2088 # as a shell that does not expand it would pass it
    make_here uninstall HOME="$PWD" PREFIX='~/tree'
    same "$(find tree -not -type d | sort | xargs)" \
        'tree/bin/other tree/share/bronca/lexicons/topics/mine.txt'
}

@test "completion offers options, choices, pipelines and actions" {
    same "$(offers svmpredict --exp)" --explain
    same "$(offers tsvexport --to '')" 'csv jsonl arff libsvm tsv'
    same "$(offers tsvexport --to = j)" jsonl
    same "$(offers tsvexport --bom --he)" --help
    same "$(offers normalize --labels '')" ''
    same "$(offers runpipe --print fa)" fast
    same "$(offers runpipe --set vectors = x --folds 3 fast '')" \
        'train predict cross-validate experiment ablate learning-curve'
    same "$(offers runpipe --seed = 3 fast train '')" ''
}
