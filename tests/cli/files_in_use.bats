#!/usr/bin/env bats
# Models and vectors that are damaged, or written over while a program runs.
load common

# around ACTION FIRST SECOND PROGRAM...: gives PROGRAM the rows of the file FIRST, waits for their
# answers, runs the shell command ACTION, and then gives it SECOND.
around() {
    : >answers
    # shellcheck disable=SC2094 # the writer waits for the answers
    {
        cat "$2"
        for _ in {1..400}; do
            [ "$(wc -l <answers)" -lt "$(wc -l <"$2")" ] || break
            sleep 0.05
        done
        sh -c "$1"
        cat "$3"
    } | "${@:4}" >answers
}

# large_vectors VALUE: a .vec of over 16 MiB, which is read as its words turn up.
large_vectors() {
    awk -v row="$(printf " $1%.0s" {1..299})" \
        'BEGIN { print 12000, 300; for (i = 1; i <= 12000; i++) print "w" i, i row }'
}

two_posts() {
    printf 'id\ttext\n1\tw1\n' >first
    printf '2\tw6000 w12000\n' >second
}

@test "a model written over or cut short in use keeps its scores" {
    normalize "$ROOT/pipelines/sample-tweets.txt" | umustats >first
    tail -n +2 first >second
    normalize "$SAMPLE" | umustats >features
    local programs=(svmpredict) action program
    svmtrain svmpredict.model <features
    if command -v nntrain; then
        nntrain --arch cnn --vectors "$ROOT/pipelines/sample.vec" --epochs 1 nnpredict.model <features
        programs+=(nnpredict)
    fi
    for program in "${programs[@]}"; do
        for action in 'dd if=/dev/zero of=live bs=4k count=99 conv=notrunc' ': >live'; do
            cp "$program.model" live
            around "$action" first second "$program" live
            cat first second | "$program" "$program.model" | cmp - answers
        done
    done
}

@test "vectors written over or cut short in use stop embed, and ones renamed over do not" {
    two_posts
    large_vectors 0.25 >old.vec
    large_vectors 0.75 >new.vec
    embed --compile old.vec old.vectors
    embed --compile new.vec new.vectors
    for form in vec vectors; do
        for action in "cp new.$form live" ': >live'; do
            cp "old.$form" live
            refuses 1 'live: changed while in use' around "$action" first second embed live
            [ "$(grep -c '^2' answers)" = 0 ]
        done
        cp "old.$form" live
        around "mv new.$form live" first second embed live
        cat first second | embed "old.$form" | cmp - answers
    done
}

@test "damage anywhere in large compiled vectors is noticed where it is used" {
    large_vectors 0.25 >v.vec
    embed --compile v.vec whole
    { printf 'id\ttext\n1\t' && seq -s ' ' -f 'w%g' 12000; } >every_word
    # In turn: the words, their starts, the table, and the rows.
    for block in 3 22 40 2000; do
        cp whole damaged
        dd if=/dev/zero of=damaged bs=4k seek="$block" count=1 conv=notrunc
        refuses 1 'damaged: its checksum does not match' embed damaged <every_word
        refuses 1 'damaged: its checksum does not match' embed --compile damaged laundered
    done
}
