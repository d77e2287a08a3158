#!/usr/bin/env bats
load common

SVM='{train: svmtrain, predict: svmpredict, options: {cost: 1, inner-folds: 0}}'

# pipeline STAGE...: writes p.yaml, and some rows to train and test on.
pipeline() {
    printf 'version: 1\nfolds: 3\nstages:\n' >p.yaml
    printf '  - %s\n' 'run: normalize' "$@" >>p.yaml
    sed -n '1,81p' "$SAMPLE" >train.tsv
    sed -n '1p;82,101p' "$SAMPLE" >test.tsv
}

# script NAME BODY
script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# eventually COMMAND...
eventually() {
    for _ in $(seq 200); do
        "$@" && return
        sleep 0.05
    done
    false
}

is_gone() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

@test "training, predicting and cross-validating equal the pipelines typed by hand" {
    pipeline "$SVM"
    runpipe p.yaml train a/b train.tsv
    normalize train.tsv | svmtrain --cost 1 --inner-folds 0 model
    cmp a/b/model model
    same "$(ls -A a/b)" model
    normalize test.tsv | svmpredict model >expected.tsv
    runpipe p.yaml predict a/b <test.tsv | cmp - expected.tsv
    runpipe --output saved.tsv p.yaml predict a/b test.tsv
    cmp saved.tsv expected.tsv
    runpipe --seed 7 --folds 4 p.yaml cross-validate train.tsv |
        cmp - <(normalize train.tsv | svmtrain --cost 1 --inner-folds 0 --seed 7 --cross-validate 4)
}

@test "an experiment's recorded commands repeat it, whatever the paths hold" {
    pipeline "run: [embed, '$ROOT/pipelines/sample.vec']" "$SVM"
    out="-it's \$(a) *folder"
    mv train.tsv './-my "train";.tsv'
    runpipe -- p.yaml experiment "$out" '-my "train";.tsv' test.tsv
    mv -- "$out" first
    same "$(echo first/*)" "$(echo first/{commands.sh,infogain.tsv,inputs.sha256,metrics.tsv,model,predictions.tsv,report.html,version.txt})"
    same "$(column prediction <first/predictions.tsv | wc -l)" 20
    runpipe --print -- p.yaml experiment "$out" '-my "train";.tsv' test.tsv | cmp - first/commands.sh
    sh first/commands.sh
    diff -r -x commands.sh -x inputs.sha256 -x version.txt -- first "$out"
}

@test "an unlabelled test gives predictions, and removes the scores of the run before" {
    pipeline "$SVM"
    runpipe p.yaml experiment out train.tsv
    same "$(column fold <out/predictions.tsv | sort -u | xargs)" '1 2 3'
    [ -e out/metrics.tsv ]
    runpipe p.yaml experiment out train.tsv "$ROOT/pipelines/sample-tweets.txt"
    same "$(echo out/*)" "$(echo out/{commands.sh,inputs.sha256,model,predictions.tsv,report.html,version.txt})"
}

@test "a test file never takes the training file's labels, and need have none" {
    pipeline "$SVM"
    column text <train.tsv >train.txt
    column label <train.tsv | sed 's/1/AG/; s/0/NAG/' >labels.txt
    sed -n 101,180p "$SAMPLE" | cut -f3 >test.txt
    for labels in '--input-option --labels=labels.txt' \
        '--input-option --labels --input-option labels.txt'; do
        # shellcheck disable=SC2086 # several words
        runpipe $labels --input-option --positive=AG p.yaml experiment out train.txt test.txt 2>said
        same "$(column prediction <out/predictions.tsv | wc -l)" 80
        [ ! -e out/metrics.tsv ]
        run ! grep -- --positive said
    done
}

@test "test texts that occur in training earn a warning" {
    pipeline "$SVM"
    runpipe p.yaml experiment out train.tsv test.tsv 2>err.txt
    run ! grep 'occur in training' err.txt
    sed -n 2,4p train.tsv >>test.tsv
    runpipe p.yaml experiment out train.tsv test.tsv 2>err.txt
    grep '3 of 23 test texts also occur in training' err.txt
}

@test "several learners share the features and the folds" {
    pipeline "run: [embed, '$ROOT/pipelines/sample.vec']" "{name: a, ${SVM#\{}" "{name: b, ${SVM#\{}" \
        'run: ensemble'
    runpipe --set b.no-ngrams=true p.yaml train out <train.tsv
    same "$(ls -A out)" $'a.model\nb.model'
    run ! cmp out/a.model out/b.model
    same "$(runpipe p.yaml predict out test.tsv | column probability | wc -l)" 20
    runpipe p.yaml cross-validate train.tsv >folds.tsv
    same "$(column a.fold <folds.tsv)" "$(column b.fold <folds.tsv)"
}

@test "overrides reach the right programs" {
    pipeline 'run: umustats' "run: [embed, \$vectors]" "$SVM"
    echo 'files: {vectors: a.vec}' >>p.yaml
    same "$(runpipe --print --set vectors='my v.bin' --skip umustats --set svmtrain.cost=2 \
        --set svmtrain.inner-folds=false --set svmpredict.explain=true --group thread --threads 1 \
        --input-option --format --input-option csv p.yaml cross-validate in.csv)" \
        "normalize --format csv in.csv | embed 'my v.bin' | svmtrain --cost 2 --group thread --threads 1 --explain --cross-validate 3"
    pipeline "$SVM"
    refuses 1 'no stage "embed" to skip' runpipe --skip embed p.yaml cross-validate
    refuses 1 'cannot set "svm.cost"' runpipe --set svm.cost=1 p.yaml cross-validate
    refuses 1 'no "vectors" among its files' runpipe --set vectors=x p.yaml cross-validate
    refuses 2 'unknown action "fit"' runpipe p.yaml fit
    refuses 2 'train needs the folder' runpipe p.yaml train
}

@test "the user's folds and metric reach the trainer, and the metric evaluate" {
    pipeline "$SVM"
    awk '{ print $0 "\t" (NR == 1 ? "part" : NR % 2 ? "odd" : "even") }' train.tsv >parts.tsv
    runpipe --folds part p.yaml cross-validate parts.tsv |
        cmp - <(normalize parts.tsv | svmtrain --cost 1 --inner-folds 0 --folds part)
    runpipe --print --metric accuracy p.yaml experiment out parts.tsv >commands
    same "$(grep -e '--metric accuracy' commands | cut -d' ' -f1 | xargs)" 'svmtrain svmtrain evaluate'
    refuses 2 'from 2 to' runpipe --folds 1 p.yaml cross-validate
    refuses 2 'not "auc"' runpipe --metric auc p.yaml cross-validate
}

@test "an ablation leaves out each category of the stream, on the same folds" {
    pipeline '{run: umustats, options: {select: "feelings,topics"}}' "$SVM"
    runpipe p.yaml ablate out train.tsv >table
    cmp table out/ablation.tsv
    same "$(column run <table | xargs)" 'all.tsv without-lf.topics.tsv without-lf.feelings.tsv without-lf.tsv'
    runpipe --set svmtrain.exclude=feelings p.yaml cross-validate train.tsv | cmp - out/without-lf.feelings.tsv
    same "$(runpipe --set svmtrain.no-ngrams=true p.yaml ablate out train.tsv | wc -l)" 4
    refuses 1 'no category of features' runpipe --skip umustats p.yaml ablate out train.tsv
}

@test "a learning curve scores the same rows after less and less training" {
    pipeline "$SVM"
    runpipe p.yaml learning-curve out "$SAMPLE" >table
    same "$(column run <table | xargs)" "$(echo share-{1.00,0.75,0.50,0.25,0.10}.tsv)"
    holds "$(column difference_high <table | tail -n 1) < 0"
}

@test "a user's program gets its arguments untouched, and is found from the pipeline's folder" {
    # shellcheck disable=SC2016 # no shell may expand these
    pipeline 'run: [./mine, "a b; touch x", "$$HOME", "*"]' "$SVM"
    script mine 'printf "<%s>" "$@" >arguments.txt; exec cat'
    mkdir elsewhere && cd elsewhere
    runpipe ../p.yaml train out ../train.tsv
    same "$(cat arguments.txt)" "<a b; touch x><\$HOME><*>"
    [ ! -e x ]
}

@test "an unknown program is refused with its line before anything runs" {
    pipeline 'run: ./marks' 'run: umustat' "$SVM"
    script marks 'touch ran'
    refuses 1 'p.yaml:6: unknown program "umustat"' runpipe p.yaml train out train.tsv
    [ ! -e ran ] && [ ! -e out ]
}

@test "a stage that fails or is killed after whole rows leaves the old model" {
    pipeline 'run: ./stage' "$SVM"
    script stage 'exec cat'
    runpipe p.yaml train out train.tsv
    cp -r out before
    script stage 'sed -n 1,50p; kill -9 $$'
    refuses 1 'stage was killed by signal 9' runpipe p.yaml train out train.tsv
    refuses 1 'stage was killed by signal 9' runpipe p.yaml cross-validate train.tsv
    [ ! -s refused.out ]
    script stage 'sed -n 1,50p; exit 3'
    refuses 1 'stage failed with status 3' runpipe p.yaml experiment out train.tsv
    refuses 1 'stage failed' runpipe --output out/verdicts.tsv p.yaml predict out train.tsv
    refuses 1 'missing.tsv' runpipe p.yaml experiment out train.tsv missing.tsv
    diff -r before out
}

@test "a stage that stops reading is a failure, but a closed output ends quietly" {
    pipeline 'run: ./stage' "$SVM"
    awk 'NR == 1 { print; next } { for (i = 0; i < 500; i++) print }' train.tsv >long.tsv
    script stage 'exec head -n 3000'
    refuses 1 'stage ended without reading all of its input' runpipe p.yaml train out long.tsv
    script stage 'exec cat'
    runpipe p.yaml train out train.tsv
    run bash -c 'runpipe p.yaml predict out long.tsv | head -n 1 >/dev/null; echo "${PIPESTATUS[0]}"'
    same "$output" 141
}

@test "an interruption stops every process, even one that ignores it, and leaves no files" {
    pipeline 'run: ./stage' "$SVM"
    script stage 'trap "" TERM INT; sleep 60 & echo $$ $! >pids; wait'
    env --default-signal=INT runpipe p.yaml train new/out train.tsv 3>&- &
    runner=$!
    eventually test -s pids
    kill -INT $runner
    wait $runner || ended=$?
    same "$ended" 130
    read -r stage sleeper <pids
    eventually is_gone "$stage"
    eventually is_gone "$sleeper"
    [ ! -e new ]
}

@test "no run writes over a file that it reads, by any name" {
    pipeline "$SVM"
    runpipe p.yaml experiment out train.tsv
    cp train.tsv out/predictions.tsv
    cp train.tsv out/metrics.tsv
    ln -s train.tsv link.tsv
    cp -r out before
    said='would write over it'
    refuses 1 "$said" runpipe --output train.tsv p.yaml cross-validate train.tsv
    refuses 1 "$said" runpipe --output ./link.tsv p.yaml predict out test.tsv train.tsv
    refuses 1 "$said" runpipe --output link.tsv p.yaml predict out <train.tsv
    refuses 1 "$said" runpipe --output link.tsv --input-option --labels=train.tsv p.yaml predict out
    refuses 1 "$said" runpipe --output out/model p.yaml predict out test.tsv
    refuses 1 "$said" runpipe --output p.yaml p.yaml predict out test.tsv
    refuses 1 "$said" runpipe p.yaml experiment out out/predictions.tsv
    refuses 1 "$said" runpipe p.yaml experiment out train.tsv out/metrics.tsv
    cp train.tsv model
    refuses 1 "$said" runpipe p.yaml train . model
    cmp train.tsv out/predictions.tsv
    diff -r before out
    runpipe --set svmtrain.base=out/model p.yaml train out train.tsv
}

has_no_hidden_files() {
    [ -z "$(find "$1" -name '.*')" ]
}

@test "a run that is killed outright leaves no hidden folder, and a live one's is spared" {
    pipeline "$SVM"
    runpipe p.yaml train out train.tsv
    pipeline 'run: ./stage' "$SVM"
    script stage '[ -e started ] && exec cat; touch started; exec sleep 60'
    runpipe p.yaml experiment out train.tsv 3>&- &
    runner=$!
    eventually test -e started
    runpipe p.yaml train out train.tsv
    run ! has_no_hidden_files out
    kill -KILL $runner
    eventually has_no_hidden_files out
    same "$(ls -A out)" model
}

@test "a kill at any step of the final move ends in one run's results, never a mixture" {
    strace -o /dev/null true || skip 'processes cannot be traced here'
    pipeline "$SVM"
    runpipe p.yaml experiment old train.tsv
    runpipe p.yaml experiment new test.tsv
    for step in unlinkat:1 unlinkat:4 renameat:1 renameat:2 renameat:5; do
        rm -rf out && cp -r old out
        run -137 strace -o /dev/null -e "inject=${step%:*}:signal=KILL:when=${step#*:}" \
            runpipe p.yaml experiment out test.tsv
        eventually has_no_hidden_files out
        diff -r -x commands.sh new out
    done
}

@test "after a power cut, the next run finishes what was ready and removes what was not" {
    pipeline "$SVM"
    mkdir -p out/.partial-abcdef out/.partial-notes
    runpipe p.yaml train ready train.tsv
    touch out/metrics.tsv out/.partial-abcdef/model ready/.gone-metrics.tsv
    mv ready out/.results-abcdef
    runpipe p.yaml predict out test.tsv >/dev/null
    same "$(LC_ALL=C ls -A out)" $'.partial-notes\nmodel'
}

@test "an experiment records the version, and the hashes of its data and word lists" {
    pipeline '{run: umustats, options: {lexicons: mine}}' "$SVM"
    mkdir -p mine/topics && echo tacos >mine/topics/lunch.txt
    runpipe p.yaml experiment out train.tsv test.tsv
    runpipe --version | cmp - out/version.txt
    sha256sum --check out/inputs.sha256 >checked
    for file in p.yaml train.tsv test.tsv mine/topics/lunch.txt feelings/hate.txt forms.table; do
        grep "$file: OK" checked
    done
}

@test "a full disk fails the run and leaves the old results" {
    pipeline "$SVM"
    runpipe p.yaml experiment out train.tsv
    cp -r out before
    refuses 1 'cannot write' bash -c 'ulimit -f 4; runpipe p.yaml experiment out train.tsv test.tsv'
    diff -r before out
}

@test "a live row is answered at once" {
    pipeline "$SVM"
    runpipe p.yaml train out train.tsv
    coproc runpipe p.yaml predict out 3>&-
    input=${COPROC[1]}
    printf 'id\ttext\n7\thola\n' >&"$input"
    read -r -t 10 _ <&"${COPROC[0]}"
    read -r -t 10 id _ <&"${COPROC[0]}"
    exec {input}>&-
    same "$id" 7
}
