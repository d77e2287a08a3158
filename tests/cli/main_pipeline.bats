#!/usr/bin/env bats
load common

# everything FOLDER: the output of each program that reads or writes numbers.
everything() {
    mkdir "$1"
    normalize "$SAMPLE" | sed -n 1,81p | umustats | embed "$ROOT/pipelines/sample.vec" >"$1/rows"
    svmtrain --cost 0.5 "$1/model" <"$1/rows"
    svmpredict --explain --threshold 0.4 "$1/model" <"$1/rows" >"$1/verdicts"
    evaluate "$1/verdicts" >"$1/scores"
    infogain "$1/rows" >"$1/gains"
    report --language en --infogain "$1/gains" "$1/verdicts" >"$1/page"
    tsvexport --to libsvm "$1/rows" >"$1/libsvm"
    command -v nntrain || return 0
    nntrain --arch cnn --vectors "$ROOT/pipelines/sample.vec" --epochs 1 "$1/network" <"$1/rows"
    nnpredict "$1/network" <"$1/rows" >"$1/network-verdicts"
}

@test "a locale with a decimal comma changes no byte" {
    localedef -i es_ES -f UTF-8 ./es_ES.UTF-8
    export LOCPATH=$PWD
    same "$(env LC_ALL=es_ES.UTF-8 locale decimal_point)" ,
    LC_ALL=C everything plain
    LC_ALL=es_ES.UTF-8 everything spanish
    diff -r plain spanish
}

@test "the three stages stay under 100 MB, however many new words arrive" {
    [ -z "${SANITIZED:-}" ] || skip 'the sanitizers hold on to freed memory'
    measured() { env time -f %M -a -o kilobytes "$@"; }
    awk 'BEGIN {
        srand(1)
        split("ba ca che de fi go ju la mi no pe que ro su ta vi ya za", syllables)
        for (i = 1; i <= 600000; i++) {
            for (j = 0; j < 5; j++) printf "%s", syllables[1 + int(rand() * 18)]
            printf i % 10 ? " " : "\n"
        }
    }' >posts.txt
    same "$(measured normalize posts.txt | measured umustats --threads 2 |
        measured svmpredict --threads 2 | wc -l)" 60001
    holds "$(paste -sd+ kilobytes) < 100e6 / 1024"
}
