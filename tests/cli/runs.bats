#!/usr/bin/env bats
load common

# The programs under test are built already.
run_make() {
    MAKEFLAGS='' make -s -C "$ROOT" -o all -o "$(command -v embed)" \
        BIN="$(dirname "$(command -v embed)")" OUT="$PWD/my out" "$@"
}

teardown() {
    [ -z "${server:-}" ] || kill "$server"
}

# Serves the current directory on the loopback interface, at $url.
serve() {
    mkfifo announcement
    python3 -u -m http.server --bind 127.0.0.1 0 >announcement 2>/dev/null 3>&- &
    server=$!
    exec {announced}<announcement
    read -r -t 20 _ _ _ _ _ port _ <&"$announced"
    url=http://127.0.0.1:$port
    export no_proxy=127.0.0.1
}

@test "with no variables, run 1 cross-validates on the sample and says so" {
    run_make run1 RUN_OPTIONS='--folds 2 --set svmtrain.cost=0.1' 2>err.txt
    grep 'using the bundled sample' err.txt
    grep 'using the tiny sample vectors' err.txt
    cd 'my out/run1'
    same "$(column id <predictions.tsv)" "$(column id <"$SAMPLE")"
    holds "$(awk '$1 == "f1_off" { print $2 }' metrics.tsv) > 0.7"
    [ -s model ]
    grep -F 'Run 1: linguistic' report.html
    "$ROOT/scripts/results-table" .. | grep 'its scores say little'
}

@test "the other runs train on one file and score another" {
    sed -n 1,61p "$SAMPLE" >train.tsv
    sed -n '1p;62,81p' "$SAMPLE" >test.tsv
    for name in fast run2 run3; do
        [ $name = fast ] || command -v nntrain || continue
        run_make $name TRAIN="$PWD/train.tsv" TEST="$PWD/test.tsv"
        same "$(column id <"my out/$name/predictions.tsv")" "$(column id <test.tsv)"
        grep -x $'rows\t20' "my out/$name/metrics.tsv"
    done
}

@test "paths with spaces and quotes work, and the options suit a test file without labels" {
    awk -F'\t' 'NR == 1 { print "AG\tmy text"; next } NR < 60 { print $2 "\t" $3 }' "$SAMPLE" >"Ana's train.tsv"
    printf 'my text\nhola\nidiota\n' >'my test.tsv'
    cp "$ROOT/pipelines/sample.vec" 'my "v".vec'
    run_make run1 TRAIN="$PWD/Ana's train.tsv" TEST="$PWD/my test.tsv" VECTORS="$PWD/my \"v\".vec" \
        INPUT_OPTIONS='--label-column AG --text-column "my text"'
    same "$(column text <'my out/run1/predictions.tsv' | xargs)" 'hola idiota'
    [ ! -e 'my out/run1/metrics.tsv' ]
}

@test "the table runs what is missing, once, and never replaces real results with the sample's" {
    sed -n 1,41p "$SAMPLE" >real.tsv
    table=(table HAVE_DNNL=no RUN_OPTIONS='--folds 2 --set svmtrain.inner-folds=0')
    run_make "${table[@]}" TRAIN="$PWD/real.tsv" >table.md
    grep '^| paper: run 1 (SVM) *| 0.5892 ' table.md
    f1=$(awk '$1 == "f1_off" { printf "%.4f", $2 }' 'my out/baseline/metrics.tsv')
    grep "^| ours: baseline.* | $f1 | .* real.tsv, cross-validated" table.md
    same "$(grep -c 'real.tsv' table.md)" 3
    run_make "${table[@]}" TRAIN="$PWD/real.tsv" 2>err.txt | cmp - table.md
    run_make table 2>>err.txt | cmp - table.md
    [ ! -s err.txt ]
}

@test "every bundled pipeline is sound" {
    command -v nntrain || skip 'the neural programs are not built'
    for file in "$ROOT"/pipelines/*.yaml; do
        runpipe --print "$file" experiment out train.csv | grep '^report '
    done
}

@test "make vectors downloads and compiles, and a failure leaves nothing" {
    gzip -c "$ROOT/pipelines/sample.vec" >whole.vec.gz
    head -c 9000 whole.vec.gz >cut.vec.gz
    serve
    target="SPANISH_VECTORS=$PWD/my vectors/es"
    refuses 2 'check the name' run_make vectors "$target" VECTORS_URL="$url/absent.vec.gz"
    refuses 2 'gzip' run_make vectors "$target" VECTORS_URL="$url/cut.vec.gz"
    same "$(ls -A 'my vectors')" ''
    run_make vectors "$target" VECTORS_URL="$url/whole.vec.gz"
    same "$(ls -A 'my vectors')" es
    normalize "$SAMPLE" >in.tsv
    embed 'my vectors/es' <in.tsv | cmp - <(embed whole.vec.gz <in.tsv)
}
