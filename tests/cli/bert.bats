#!/usr/bin/env bats
load common

TINY=$ROOT/tests/reference/bert

# Whether a post is aggressive shows in its words only.
posts() {
    printf 'label\traw\n'
    for _ in $(seq 8); do
        printf '1\t%s\n' 'eres un idiota' 'cállate, estúpido'
        printf '0\t%s\n' 'qué bonito día' 'hay tacos de canasta'
    done
}

train() {
    nntrain --arch bert --checkpoint "$TINY/tiny-xlmr" --max-steps 2 --hidden-width 16 "$@"
}

learn() {
    train --max-steps 0 --epochs 15 --batch-size 8 --branch-rate 0.005 --head-rate 0.005 "$@"
}

scores() {
    printf 'raw\n%s\n' "$@" | sed '1!{/^raw$/d}' | nnpredict model | column score
}

@test "both kinds of checkpoint are fine-tuned into a model that stands alone" {
    for kind in bert xlmr; do
        cp -r "$TINY/tiny-$kind" folder
        posts | nntrain --arch bert --checkpoint folder --epochs 10 --batch-size 8 \
            --branch-rate 0.005 --head-rate 0.005 --hidden-width 16 model
        rm -r folder
        same "$(posts | nnpredict model | column prediction)" "$(posts | column label)"
    done
}

@test "it learns from batches of any size, and with adversarial passes" {
    for options in '--batch-size 1' '--batch-size 2' '--batch-size 31' '--adversarial 0.1'; do
        # shellcheck disable=SC2086
        posts | train --epochs 20 --max-steps 200 --branch-rate 0.005 --head-rate 0.005 \
            $options model
        same "$(posts | nnpredict model | column prediction)" "$(posts | column label)"
    done
}

@test "which rows fix the outputs' statistics does not shift the scores" {
    for order in cat tac; do
        { echo $'label\traw' && seq 2000 | awk '{ print $1 <= 600 ? "1\tidiota" : "0\thola" }' |
            "$order"; } | train --precision float32 --storage float32 --head-rate 0 --branch-rate 0 model
        scores idiota
    done >scores.txt
    holds "(($(head -n 1 scores.txt)) - ($(tail -n 1 scores.txt))) ^ 2 < 1e-8"
}

@test "the encoder's own options each change what it learns" {
    for option in seed=1 layer-decay=1 adversarial=0.1 state-dropout=0.1; do
        posts | train --branch-rate 0.01 "--$option" model
        scores 'eres un idiota'
    done >scores.txt
    same "$(sort -u scores.txt | wc -l)" 4
}

@test "the model depends on the seed, and not on the threads" {
    posts | train --adversarial 0.1 --threads 1 one
    posts | train --adversarial 0.1 --threads 5 two
    posts | train --adversarial 0.1 --seed 2 other
    cmp one two
    run ! cmp -s one other
}

@test "gradients are clipped by default, and only when they are too long" {
    for limit in '' 1 0 1000000; do
        posts | train ${limit:+--max-gradient "$limit"} --max-steps 4 --batch-size 2 \
            --head-rate 0.01 model
        scores 'eres un idiota'
    done >scores.txt
    same "$(uniq -c scores.txt | awk '{ print $1 }' | xargs)" '2 2'
}

@test "capitals, markup and invisible characters do not change what the encoder reads" {
    posts | train model
    scores 'qué idiota' 'QUÉ IDIOTA' $'qué idi\xe2\x80\x8bota' '<p>qu&eacute; <b>idiota</b></p>' \
        'qué bonito' >scores.txt
    same "$(uniq -c scores.txt | awk '{ print $1 }' | xargs)" '4 1'
}

@test "a cased encoder can keep capitals, and an accent reads the same however it is typed" {
    posts | train --read cased model
    scores 'idiota' 'Idiota' 'día' $'di\xcc\x81a' >scores.txt
    same "$(uniq -c scores.txt | awk '{ print $1 }' | xargs)" '1 1 2'
}

@test "an encoder that reads repaired words sees through a disguise" {
    posts | sed 1s/raw/text/ | normalize | umustats | train --read repaired --exclude '*' model
    printf '%s\n' 'eres un idiota' 'ERES un 1d10ta' 'eres un i.d.i.o.t.a' 'eres un sol' |
        normalize | umustats | nnpredict model | column score >scores.txt
    same "$(uniq -c scores.txt | awk '{ print $1 }' | xargs)" '3 1'
}

@test "a long post is read to its end, and is as bad as its worst window" {
    posts | learn --max-tokens 10 model
    calm=$(printf 'qué bonito día %.0s' $(seq 40))
    scores '' "$calm" "$calm eres un idiota" "$calm$(printf 'idiota%.0s' $(seq 2000))" >scores.txt
    same "$(wc -l <scores.txt)" 4
    holds "$(sed -n 3p scores.txt) > $(sed -n 2p scores.txt) + 1"
}

@test "training finds the one window of a long post that matters" {
    calm=$(printf 'hay tacos %.0s' $(seq 6))
    { echo $'label\traw' && for _ in $(seq 8); do
        printf '1\t%s idiota idiota\n0\t%s tacos\n' "$calm" "$calm"
    done; } >long.tsv
    learn --max-tokens 12 model <long.tsv
    same "$(nnpredict model <long.tsv | column prediction)" "$(column label <long.tsv)"
}

@test "int8 scores are the same in any batch, on any threads and without VNNI" {
    posts | learn --storage int8 model
    normalize "$SAMPLE" | awk 'NR <= 100' >posts.tsv
    nnpredict --threads 1 model <posts.tsv >one.tsv
    nnpredict --threads 3 model <posts.tsv | cmp - one.tsv
    DNNL_MAX_CPU_ISA=AVX2 nnpredict model <posts.tsv | cmp - one.tsv
    same "$(sed -n '1p;50p' posts.tsv | nnpredict --no-header model)" "$(sed -n 50p one.tsv)"
    nnpredict --precision float32 model <posts.tsv | column score |
        paste - <(column score <one.tsv) | awk '($1 - $2) ^ 2 > 0.5 ^ 2 { exit 1 }'
}

@test "a student with fewer blocks and pieces is smaller, and still learns" {
    posts | learn whole
    posts | learn --blocks 1 --pieces 90 model
    holds "$(wc -c <model) < 0.7 * $(wc -c <whole)"
    same "$(posts | nnpredict model | column prediction)" "$(posts | column label)"
    refuses 1 'it has only 2 blocks' train --blocks 3 model < <(posts)
}

@test "the reasons add up to the score, and the strongest is the word that matters" {
    { echo $'label\traw' && for _ in $(seq 4); do
        printf '1\t%s\n' 'eres un idiota' 'idiota eres' 'qué idiota día' 'idiota'
        printf '0\t%s\n' 'eres un sol' 'eres' 'qué día' 'un día'
    done; } | learn --storage int8 model
    printf 'raw\nun día eres Idiota, qué\n' | nnpredict --explain --top 0 model >out.tsv
    same "$(column reasons <out.tsv | cut -d= -f1)" Idiota
    sum=$(column reasons <out.tsv | tr ' ' '\n' | awk -F= '{ sum += $2 } END { print sum }')
    holds "($sum + ($(column bias <out.tsv)) - ($(column score <out.tsv))) ^ 2 < 1e-8"
}

@test "a stored model learns a correction, and its anchors hold the rest" {
    posts | learn --storage int8 --anchors 32 base
    printf 'label\traw\n0\tun idiota de canasta\n1\tqué tacos\n' >corrections.tsv
    nntrain --base base --epochs 20 --branch-rate 0.005 --head-rate 0.005 model <corrections.tsv
    same "$(nnpredict model <corrections.tsv | column prediction | xargs)" '0 1'
    printf 'raw\neres un idiota\nqué bonito día\n' | nnpredict model >out.tsv
    same "$(column prediction <out.tsv | xargs)" '1 0'
    refuses 2 'fixes the network' nntrain --base base --blocks 1 model
    refuses 1 'only an encoder' nntrain --base "$ROOT/tests/data/neural/cnn-1.model" model
}

@test "an interrupted training resumes, and ends as it would have" {
    options=(--max-steps 300 --epochs 100 --batch-size 4 --freeze 1 --snapshot-every 0.01)
    posts >posts.tsv
    train "${options[@]}" whole <posts.tsv
    [ -z "$(find cache -type f)" ]
    nntrain --arch bert --checkpoint "$TINY/tiny-xlmr" --hidden-width 16 "${options[@]}" model \
        <posts.tsv 3>&- &
    until compgen -G 'cache/bronca/*.snapshot' || [ -e model ]; do sleep 0.005; done
    kill -KILL $!
    wait $! || true
    train "${options[@]}" model <posts.tsv 2>notes
    grep 'resuming after step' notes
    cmp model whole
    [ -z "$(find cache -name '*.snapshot')" ]
}

@test "bfloat16 stays close to float32" {
    posts | train --storage float32 model
    exact=$(posts | nnpredict --precision float32 model | column score | sed -n 1p)
    quick=$(posts | nnpredict model | column score | sed -n 1p)
    holds "(($exact) - ($quick)) ^ 2 < 0.05 ^ 2"
}

@test "a folder with only vocab.txt, saved on Windows, gives the same model" {
    cp -r "$TINY/tiny-bert" folder
    posts | train --checkpoint folder from-json
    rm folder/tokenizer.json
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' folder/vocab.txt folder/config.json
    posts | train --checkpoint folder from-list
    cmp from-json from-list
}

@test "what is not a whole checkpoint is refused by name" {
    posts >posts.tsv
    refuses 1 'absent: not a folder with a config.json' train --checkpoint absent m <posts.tsv
    cp -r "$TINY/tiny-bert" folder
    printf '\377%.0s' {1..8} | dd of=folder/model.safetensors bs=1 seek=20000 conv=notrunc
    refuses 1 'holds infinity or NaN' train --checkpoint folder m <posts.tsv
    cp "$TINY/tiny-bert/model.safetensors" folder
    sed -i 's/"intermediate_size": 40/"intermediate_size": 48/' folder/config.json
    refuses 1 'is 40 x 24, but config.json makes it 48 x 24' train --checkpoint folder m <posts.tsv
    truncate -s 20000 folder/model.safetensors
    refuses 1 'cut short' train --checkpoint folder m <posts.tsv
    echo 'version https://git-lfs.github.com/spec/v1' >folder/model.safetensors
    refuses 1 'run git lfs pull' train --checkpoint folder m <posts.tsv
    mv folder/model.safetensors folder/pytorch_model.bin
    refuses 1 'pytorch_model.bin: a pickle' train --checkpoint folder m <posts.tsv
    cp "$TINY/tiny-xlmr/config.json" folder
    refuses 1 'made for another encoder' train --checkpoint folder m <posts.tsv
    [ ! -e m ]
}

@test "run 4 cross-validates, trains and predicts, and its verdict is the members' mean" {
    head -n 61 "$SAMPLE" >posts.tsv
    run4=(runpipe "$ROOT/pipelines/run4.yaml" --set "checkpoint=$TINY/tiny-xlmr"
        --set nntrain.max-steps=1)
    "${run4[@]}" cross-validate posts.tsv >folds.tsv
    same "$(column bert.fold <folds.tsv)" "$(column fast.fold <folds.tsv)"
    "${run4[@]}" train models posts.tsv
    "${run4[@]}" predict models posts.tsv >predictions.tsv
    for file in folds.tsv predictions.tsv; do
        agreeing=$(for prefix in fast. bert. ''; do column "${prefix}probability" <"$file"; done |
            pr -3t -l 1000 | awk '(($1 + $2) / 2 - $3) ^ 2 < 1e-12' | wc -l)
        same "$agreeing" 60
    done
}

@test "a model of format 1 scores as it always did" {
    stored=$ROOT/tests/data/neural/bert-1
    nnpredict --precision float32 --prefix now. "$stored.model" <"$stored.tsv" >out.tsv
    close=$(paste <(column score <out.tsv) <(column now.score <out.tsv) |
        awk '($1 - $2) ^ 2 < 1e-9' | wc -l)
    same "$close" 3
}

@test "make distil teaches a student from unlabelled posts" {
    head -n 61 "$SAMPLE" >posts.tsv
    MAKEFLAGS='' make -s -C "$ROOT" -o all distil BIN="${BIN:-bin}" OUT="$PWD/my out" \
        TRAIN="$PWD/posts.tsv" UNLABELLED=pipelines/sample-tweets.txt CHECKPOINT="$TINY/tiny-bert" \
        STUDENT="$TINY/tiny-xlmr" TEACHER_OPTIONS='--set nntrain.max-steps=1' \
        RUN_OPTIONS='--set student.epochs=1 --set student.batch-size=1 --set student.verbose=true' \
        2>notes
    grep "after $((60 + $(normalize "$ROOT/pipelines/sample-tweets.txt" | wc -l) - 1)) steps" notes
    normalize posts.tsv | umustats | nnpredict 'my out/distil/student/student.model' >out.tsv
    same "$(column probability <out.tsv | wc -l)" 60
}
