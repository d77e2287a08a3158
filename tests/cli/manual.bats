#!/usr/bin/env bats
# The documentation is true: its examples run, and it lists the options that the programs have.
load common

# The files that the examples speak of, made small.
setup_file() {
    export DESK=$BATS_FILE_TMPDIR/desk MAKE_RULES=$BATS_FILE_TMPDIR/rules
    MAKEFLAGS='' make -C "$ROOT" --dry-run --print-data-base clean >"$MAKE_RULES"
    mkdir -p "$DESK"/out/{run1,fast} && cd "$DESK" || return
    cp -r "$ROOT/pipelines" .
    ln -s "${BIN:-$ROOT/bin}" bin
    head -n 61 "$SAMPLE" | tee {train,test,corpus,reviewed}.tsv >pipelines/sample.tsv
    cat pipelines/sample-tweets.txt{,,,,} | tee tweets.txt tuits.txt >posts.txt
    "$ROOT/tests/scaling/make-posts" 40 >posts.jsonl
    normalize train.tsv | tsvexport --to csv --columns id,label,text=raw |
        tee {train,test}.csv >posts.csv
    normalize train.tsv | tsvexport --to csv --columns texto=raw,clase=label \
        --label-names normal,insulto | tee etiquetados.csv |
        iconv -c -f UTF-8 -t WINDOWS-1252 >comentarios.csv
    normalize train.tsv | umustats | tee features.tsv | svmtrain model
    svmpredict model <features.tsv | tee out/{run1,fast}/predictions.tsv >predictions.tsv
    if has_networks; then
        nntrain --arch cnn --epochs 1 --vectors pipelines/sample.vec cnn.model <features.tsv
        cp model fast.model && cp cnn.model bert.model
        cp pipelines/sample.vec cc.es.300.vectors
        svmpredict --prefix fast. --keep-features model <features.tsv |
            nnpredict --prefix bert. cnn.model >both.tsv
        mkdir checkpoints
        ln -s "$ROOT/tests/reference/bert/tiny-xlmr" \
            checkpoints/paraphrase-multilingual-MiniLM-L12-v2
    fi
}

has_networks() {
    [ -x "${BIN:-$ROOT/bin}/nntrain" ]
}

# examples_run FILE...: each file's examples run in order, in a folder of their own.
examples_run() {
    local file script failed=0
    for file; do
        script=$(awk -f "$ROOT/tests/manual/examples.awk" "$file")
        [ -n "$script" ] || continue
        has_networks || [[ ! $script =~ nntrain|nnpredict|runpipe.*run[234] ]] || continue
        rm -rf desk && cp -r "$DESK" desk
        (cd desk && HOME=$PWD BASH_ENV=$ROOT/tests/manual/stand-ins.bash \
            bash -euo pipefail -c "set -v"$'\n'"$script") </dev/null >/dev/null 2>log && continue
        echo "an example in $file fails:" && tail -n 8 log
        failed=1
    done
    return $failed
}

@test "the examples in the README and docs run" {
    examples_run "$ROOT"/*.md "$ROOT"/docs/*.md
}

@test "the examples in the manual pages run" {
    examples_run "$ROOT"/man/*
}

@test "a broken example is noticed, unless it is marked or is output" {
    printf '%s\n' '.Sh EXAMPLES' '.Dl normalize --bogus posts.txt | cat' >page.1
    run -1 examples_run page.1
    printf '%s\n' '```sh' 'make bogus' '```' >page.md
    run -1 examples_run page.md
    printf '%s\n' '<!-- not run: why -->' '```sh' false '```' '```sh' '$ true' false '```' >page.md
    examples_run page.md
}

@test "every program has a page, with examples and the options of --help" {
    for source in "$ROOT"/filters/*.c; do
        name=$(basename "$source" .c)
        has_networks || [[ $name != nn* ]] || continue
        echo "$name: < --help, > the page"
        diff <("$name" --help | awk '/^  --/ { print $1 }' | sort) \
            <(grep -E '^\.It Fl|^\.Fl -(help|version)' "$ROOT/man/$name.1" |
                grep -oE 'Fl -[a-z0-9-]+' | sed 's/Fl /-/' | sort -u)
        awk -f "$ROOT/tests/manual/examples.awk" "$ROOT/man/$name.1" | grep -qw "$name"
        grep -q "Xr $name 1" "$ROOT/man/bronca.7"
    done
}

@test "every page of ours that a page refers to exists" {
    grep -ohE 'Xr bronca[a-z-]* [0-9]' "$ROOT"/man/* | sort -u | while read -r _ name section; do
        ls "$ROOT/man/$name.$section"
    done
}
