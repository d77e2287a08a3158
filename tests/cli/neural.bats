#!/usr/bin/env bats
load common

VECTORS=$ROOT/pipelines/sample.vec

# train ARCH ARGUMENT...: a network small enough to be quick under the sanitizers.
train() {
    nntrain --arch "$1" --vectors "$VECTORS" --units 16 --epochs 4 --head-rate 0.01 \
        --branch-rate 0.01 --embedding-rate 0.01 "${@:2}"
}

setup_file() {
    export STREAM=$BATS_FILE_TMPDIR/stream.tsv MODELS=$BATS_FILE_TMPDIR
    normalize "$SAMPLE" | awk -F'\t' -v OFS='\t' '
        NR == 1 { print $0, "lf.test.length", "lf.test.mention"; next }
        { print $0, length($4), $4 ~ /@/ }' >"$STREAM"
    for arch in cnn bilstm; do
        train "$arch" --threads 2 "$MODELS/$arch" <"$STREAM"
    done
}

# posts TEXT...: a stream that the models can read.
posts() {
    printf 'text\tlf.test.length\tlf.test.mention\n'
    printf '%s\t20\t0\n' "$@"
}

metric() {
    awk -v name="$1" '$1 == name { print $2 }'
}

@test "both networks learn what holds on rows they have not seen" {
    for arch in cnn bilstm; do
        train "$arch" --epochs 8 --cross-validate 3 <"$STREAM" >folds.tsv
        same "$(column id <folds.tsv)" "$(column id <"$STREAM")"
        same "$(column fold <folds.tsv | sort -u | xargs)" "1 2 3"
        holds "$(evaluate folds.tsv | metric roc_auc) > 0.75"
    done
}

@test "cross-validation finds nothing in labels that mean nothing" {
    awk -F'\t' -v OFS='\t' 'NR > 1 { $2 = (NR * NR * 7919 % 1009) % 2 } 1' "$STREAM" >noise.tsv
    holds "$(train cnn --cross-validate 3 <noise.tsv | evaluate | metric roc_auc) < 0.58"
}

@test "a seed gives the same model on one thread as on two, and is recorded" {
    for arch in cnn bilstm; do
        train "$arch" --threads 1 model <"$STREAM"
        cmp model "$MODELS/$arch"
    done
    train cnn --seed 77 model <"$STREAM"
    grep -aq 'seed 77' model
    [ "$(posts hola | nnpredict model)" != "$(posts hola | nnpredict "$MODELS/cnn")" ]
}

@test "a large batch is shared by more threads, and gives the same model" {
    train bilstm --epochs 1 --batch-size 100 --threads 1 one <"$STREAM"
    train bilstm --epochs 1 --batch-size 100 --threads 5 five <"$STREAM"
    cmp one five
}

@test "every network learns classes, several heads, empty cells and soft targets" {
    { echo $'label\tlabel.loud\traw\ttext' && for _ in $(seq 20); do
        printf '%s\t%s\t%s\t%s\n' NO 0 'buen día' 'buen día' OFP '' 'eres idiota' 'eres idiota' \
            '' 0.8 'cállate ya' 'cállate ya' NO '' 'hay tacos' 'hay tacos'
    done && printf 'NOE\t0\tqué pedo\tqué pedo\n%.0s' 1 2 3 4; } >rows.tsv
    for network in "cnn --vectors $VECTORS" "bilstm --vectors $VECTORS" \
        "bert --checkpoint $ROOT/tests/reference/bert/tiny-xlmr"; do
        read -r arch option path <<<"$network"
        nntrain --arch "$arch" "$option" "$path" --units 16 --epochs 60 --head-rate 0.01 \
            --branch-rate 0.005 --embedding-rate 0.02 --word-dropout 0 --weight-decay 0 model <rows.tsv
        sed -n '1,4p;$p' rows.tsv | nnpredict model >out.tsv
        same "$(column prediction <out.tsv | sed 3d | xargs)" 'NO OFP NOE'
        holds "$(column probability.loud <out.tsv | sed -n 1p) < 0.1"
        holds "($(column probability.loud <out.tsv | sed -n 3p) - 0.8) ^ 2 < 0.15 ^ 2"
    done
}

@test "a model holds no word that few posts have, no telephone number, and no order" {
    { cat "$STREAM" && for i in 1 2 3 4; do
        printf "x$i\t1\t%s\t%s\t9\t0\n" - "zzyzx aaxyz 5512345678 $i" - 'soy eufrosina quiroz'
    done | awk -F'\t' -v OFS='\t' '{ $1 = "x" NR } 1'; } | train cnn --held-out 0 model
    same "$(tr '\0' '\n' <model | grep -axE 'zzyzx|aaxyz|5512345678|eufrosina' | xargs)" 'aaxyz zzyzx'
}

@test "a word past the first window counts, and is given as the reason" {
    for arch in cnn bilstm; do
        calm=$(printf 'gracias %.0s' $(seq 600))
        posts "$calm" "$calm pendejo" | nnpredict --explain "$MODELS/$arch" >out.tsv
        holds "$(column score <out.tsv | sed -n 2p) > $(column score <out.tsv | sed -n 1p)"
        column reasons <out.tsv | sed -n 2p | grep -F 'pendejo=+'
    done
}

@test "cross-validation does not depend on the threads" {
    train cnn --epochs 1 --cross-validate 2 --threads 1 <"$STREAM" >one.tsv
    train cnn --epochs 1 --cross-validate 2 --threads 4 <"$STREAM" | cmp - one.tsv
}

@test "short, empty and unknown texts score alike alone and among others" {
    for arch in cnn bilstm; do
        for text in ok "" qzxwk "eres un idiota"; do
            posts "$text" | nnpredict "$MODELS/$arch" | column score
        done >alone
        posts ok "" qzxwk "eres un idiota" | nnpredict "$MODELS/$arch" >together.tsv
        column score <together.tsv | paste - alone | awk '($1 - $2) ^ 2 > 1e-10 { exit 1 }'
        same "$(column note <together.tsv | tr '\n' ,)" ",empty,,,"
        holds "$(tail -n 1 alone) > $(head -n 1 alone)"
    done
}

@test "a word that only the vectors know still counts" {
    awk 'BEGIN { print "label\ttext"; for (i = 0; i < 100; i++) print "1\tvil\n0\tflor" }' >rows.tsv
    printf '4 2\nvil 9 1\nflor 1 9\nRuin 0.8 0.1\nrosa 0.1 0.8\n' >four.vec
    train cnn --vectors four.vec --held-out 0 model <rows.tsv
    train cnn --vectors four.vec --held-out 0 --common-words 2 smaller <rows.tsv
    rm four.vec
    same "$(posts ruin rosa | nnpredict model | column prediction | xargs)" "1 0"
    same "$(posts ruin rosa | nnpredict smaller | column score | uniq | wc -l)" 1
}

@test "the features alone can decide" {
    awk 'BEGIN { print "label\ttext\tlf.a"; for (i = 0; i < 200; i++) print i % 2 "\tx\t" i % 2 }' |
        train bilstm --max-tokens 0 model 2>notes
    grep -q 'not calibrated' notes
    printf 'lf.a\ttext\n1\ty\n0\ty\n3e38\ty\n' | nnpredict model >out.tsv
    same "$(column prediction <out.tsv | xargs)" "1 0 1"
}

@test "a megabyte of text gets one verdict" {
    posts "$(yes ja | head -n 330000 | tr '\n' ' ' || true)" hola >long.tsv
    same "$(nnpredict "$MODELS/bilstm" <long.tsv | column score | wc -l)" 2
}

@test "a live post is answered while the input stays open" {
    mkfifo input output
    nnpredict --no-header "$MODELS/cnn" <input >output 3>&- &
    exec 8>input 9<output
    posts hola >&8
    IFS= read -r -t 20 verdict <&9
    exec 8>&- 9<&-
    wait $!
    same "$verdict" "$(posts hola | nnpredict --no-header "$MODELS/cnn")"
}

@test "rows before a bad one are answered, and the failure names its line" {
    { posts hola && printf 'adiós\t0,5\t0\n'; } >bad.tsv
    refuses 1 'stdin:3' nnpredict "$MODELS/cnn" <bad.tsv
    same "$(head -n -1 refused.out | column text)" hola
}

@test "a missing column is refused by name" {
    refuses 1 lf.test.mention nnpredict "$MODELS/cnn" < <(posts hola | cut -f 1,2)
    refuses 1 '"text"' nnpredict "$MODELS/cnn" < <(posts hola | cut -f 2,3)
}

@test "damaged, foreign and future models are refused" {
    posts hola >post.tsv
    head -c 20000 "$MODELS/cnn" >short
    cp "$MODELS/cnn" altered && printf xy | dd of=altered bs=1 seek=20000 conv=notrunc status=none
    cp "$MODELS/cnn" future && printf c | dd of=future bs=1 seek=8 conv=notrunc status=none
    refuses 1 'short: ' nnpredict short <post.tsv
    refuses 1 'altered: damaged' nnpredict altered <post.tsv
    refuses 1 'version 99' nnpredict future <post.tsv
    refuses 1 'a neural model' nnpredict "$VECTORS" <post.tsv
    [ ! -s refused.out ]
}

@test "models of format 1 score as they always did" {
    for arch in cnn bilstm; do
        nnpredict --prefix now. "$ROOT/tests/data/neural/$arch-1.model" \
            <"$ROOT/tests/data/neural/$arch-1.tsv" >out.tsv
        paste <(column probability <out.tsv) <(column now.probability <out.tsv) |
            awk '($1 - $2) ^ 2 > 1e-10 { wrong = 1 } END { exit wrong || NR != 4 }'
    done
}

@test "failed training leaves the old model alone" {
    echo old >model
    refuses 1 'one class' train cnn model < <(grep -v $'\t1\t' "$STREAM")
    refuses 1 absent.vec train cnn --vectors absent.vec model <"$STREAM"
    refuses 1 diverged train cnn --head-rate 1 --weight-decay 100 model <"$STREAM"
    same "$(cat model)" old
    cp "$STREAM" corpus.tsv
    refuses 1 'would overwrite' train cnn corpus.tsv <"$STREAM"
}

@test "mistaken options are explained" {
    refuses 2 'missing --arch' nntrain model
    refuses 2 'needs --vectors' nntrain --arch cnn model
    refuses 2 'only --vectors' train cnn --checkpoint folder model
    refuses 2 'expected MODEL' train cnn
    refuses 2 'not a model' train cnn --cross-validate 3 model
}
