#!/usr/bin/env bats
load common

# texts TEXT...: a stream of them.
texts() {
    printf 'id\ttext\n'
    printf '%s\n' "$@" | awk '{ print NR "\t" $0 }'
}

# The added values of a stream with two other columns: "0.6 0.8,0 0".
values() {
    tail -n +2 | cut -f3- | tr '\t' ' ' | paste -sd,
}

@test "the vector is the mean of unit vectors" {
    printf '2 2\na 3 4\nb 0 2\n' >v.vec
    same "$(texts 'a b' 'A, b!' 'b b a a' | embed v.vec | values)" '0.3 0.9,0.3 0.9,0.3 0.9'
}

@test "zero vectors, unknown words and empty texts give zeros, and every row stays" {
    printf '2 2\nnada 0 0\nhola 3 4\n' >v.vec
    texts 'hola nada' nada '' 🙃🙃 qzxwk 'hola </s> __label__0' | embed v.vec >out.tsv
    same "$(values <out.tsv)" '0.6 0.8,0 0,0 0,0 0,0 0,0.6 0.8'
    same "$(column id <out.tsv | xargs)" '1 2 3 4 5 6'
}

@test "huge and tiny values keep their direction" {
    printf '3 2\nbig -3e38 0\nsmall 3e-30 4e-30\nnear -0.00001 1\n' >v.vec
    same "$(texts big small near | embed v.vec | values)" '-1 0,0.6 0.8,0 1'
}

@test "only a plain space parts a word from its values" {
    printf '2 2\nsan\302\240luis 0.1 0.2 \n\302\240 0.3 0.4 \n' >v.vec
    same "$(texts $'san\302\240luis' $'\302\240' | embed --split text v.vec | values)" \
        '0.4472 0.8944,0.6 0.8'
}

@test "gzip, CRLF, a byte-order mark, a blank or unended last line and compiling change nothing" {
    printf '2 2\na 3 4\nñu 0 2\n' >v.vec
    gzip -k v.vec
    printf '\357\273\2772 2\r\na 3 4 \r\nñu 0 2 \r\n\r\n' >dos.vec
    printf '2 2\na 3 4\nñu 0 2' >unended.vec
    embed --compile v.vec.gz v.vectors
    texts 'a ñu' | embed v.vec >expected.tsv
    for file in v.vec.gz dos.vec unended.vec v.vectors; do
        texts 'a ñu' | embed $file | cmp - expected.tsv
    done
}

@test "umustats's words are used when the stream has them, under other column names" {
    printf '2 2\nidiota 1 0\n1d10t4 0 1\n' >v.vec
    printf 'text\ttok.word\n1d10t4\tidiota\n' | embed v.vec >out.tsv
    same "$(values <out.tsv)" '1 0'
    grep -Eq 'emb\.[0-9a-f]{8}\.tok\.1' out.tsv
    texts 1d10t4 | embed v.vec | grep -E 'emb\.[0-9a-f]{8}\.text\.2$'
}

@test "the fingerprint, which stored models hold, never changes" {
    printf '2 2\na 3 4\nb 0 2\n' >v.vec
    same "$(texts a | embed v.vec | sed -n 1p | cut -f3)" emb.92216a02.text.1
}

@test "--max-words keeps the first words, in any form" {
    printf '3 2\na 3 4\nb 0 2\nc 1 0\n' >v.vec
    embed --compile v.vec all.vectors
    embed --compile --max-words 2 all.vectors two.vectors
    texts b c | embed --max-words 2 v.vec >expected.tsv
    same "$(values <expected.tsv)" '0 1,0 0'
    texts b c | embed --max-words 2 all.vectors | cmp - expected.tsv
    texts b c | embed two.vectors | cmp - expected.tsv
}

@test "a .bin agrees with fastText, on unseen words, accents and ñ too, and so does its compiled form" {
    command -v fasttext || skip 'fasttext is not installed'
    column text <"$SAMPLE" | tr -d '\134' >posts.txt
    fasttext skipgram -input posts.txt -output v -dim 21 -epoch 1 -minCount 2 -minn 1 -maxn 5 \
        -bucket 5003 -thread 1 -verbose 0
    printf '%s\n' niñote 'pingüinazo   ÑÁ 🙃x' 'a </s> b' '' >>posts.txt
    fasttext print-sentence-vectors v.bin <posts.txt >theirs.txt
    sed '1i text' posts.txt | embed --split text v.bin >ours.tsv
    worst=$(tail -n +2 ours.tsv | cut -f2- | paste - theirs.txt | awk '
        NF != 42 { worst = 9 }
        { for (i = 1; i <= 21; i++) if (($i - $(i + 21)) ^ 2 > worst) worst = ($i - $(i + 21)) ^ 2 }
        END { print sqrt(worst) }')
    holds "$worst > 0 && $worst < 0.00006"
    embed --compile v.bin v.vectors
    sed '1i text' posts.txt | embed --split text v.vectors | cmp - ours.tsv
}

@test "a large .vec, whose rows are parsed when used, matches its compiled form" {
    row=$(seq -s ' ' 1000000 1000299)
    awk -v row="$row" 'BEGIN { print 7200, 301; for (i = 1; i <= 7200; i++) print "w" i, i "000", row }' >v.vec
    embed --compile v.vec v.vectors
    texts 'w1 w7200' w3333 >in.tsv
    embed v.vectors <in.tsv >expected.tsv
    embed v.vec <in.tsv | cmp - expected.tsv
    sed '3334s/ 1000007/ x/' v.vec >bad.vec
    refuses 1 'bad.vec:3334: value 9 is "x"' embed bad.vec <in.tsv
    sed '5000s/ 1000007//' v.vec >bad.vec
    refuses 1 'bad.vec:5000: 300 values after "w4999"' embed bad.vec <in.tsv
}

@test "truncated and inconsistent vectors are refused by name" {
    # refused CONTENTS MESSAGE
    refused() {
        printf '%b' "$1" >bad.vec
        refuses 1 "bad.vec$2" embed bad.vec < <(texts a)
        [ ! -s refused.out ]
    }
    refused '3 2\na 3 4\nb 0 2\n' ': truncated: 2 words, but the first line promises 3'
    refused '1 2\na 3 4\nb 0 2\n' ':3: more words than the 1'
    refused '2 2\na 3 4\nb 0' ':3: 1 values after "b"'
    refused '2 2\na 3 4 \nb 0 0.1' ':3: truncated: the last line stops short'
    refused '1 2\na 0,5 4\n' ':2: value 1 is "0,5"'
    refused '1 2\na 1 nan\n' ':2: value 2 is "nan"'
    refused 'a 3 4\n' ':1: this is a text file, but does not start with the number of words'
    refused '' ': this is an empty file, not word vectors'
    refused '99999999999 300\n' ': it claims 99999999999 words'
    refused '99999999 4096\n' ': truncated: 0 words'
    refused '\n\0\0\0\05\0\0\0' ': this seems to be a fastText .bin in the old layout'
    gzip -c "$ROOT/pipelines/sample.vec" >whole.gz
    head -c 5000 whole.gz >cut.vec.gz
    refuses 1 'cut.vec.gz' embed cut.vec.gz < <(texts a)
}

@test "a model is not vectors, and a model refuses other vectors" {
    printf '2 2\na 3 4\nb 0 2\n' >v.vec
    printf '2 2\na 3 4\nb 0 3\n' >other.vec
    printf 'label\ttext\n1\ta\n0\tb\n' | embed v.vec | svmtrain --no-ngrams model
    refuses 1 'model: this is an SVM model' embed model < <(texts a)
    texts a | embed other.vec >other.tsv
    refuses 1 'embedded with other vectors' svmpredict model <other.tsv
}

@test "compiling overwrites only compiled vectors, and a failure leaves those whole" {
    mkdir dir
    printf '1 2\na 3 4\n' >dir/v.vec
    printf '2 2\na 3 4\n' >dir/cut.vec
    embed --compile dir/v.vec dir/v.vectors
    refuses 1 'v.vec: this is a fastText .vec file, which the new compiled vectors file' \
        embed --compile dir/v.vectors dir/v.vec
    refuses 1 truncated embed --compile dir/cut.vec dir/v.vectors
    same "$(texts a | embed dir/v.vectors | values)" '0.6 0.8'
    same "$(echo dir/*)" 'dir/cut.vec dir/v.vec dir/v.vectors'
    refuses 2 'then the file to write' embed --compile dir/v.vec
}

@test "a live row is answered at once" {
    printf '1 2\na 3 4\n' >v.vec
    coproc embed v.vec 3>&-
    input=${COPROC[1]}
    texts a >&"$input"
    read -r -t 10 _ <&"${COPROC[0]}"
    read -r -t 10 row <&"${COPROC[0]}"
    exec {input}>&-
    same "$row" $'1\ta\t0.6\t0.8'
}

@test "memory follows the rows of compiled vectors that are used" {
    [ -z "${SANITIZED:-}" ] || skip 'the sanitizers add memory of their own'
    awk -v row="$(printf ' 1%.0s' {1..300})" \
        'BEGIN { print 100000, 300; for (i = 1; i <= 100000; i++) print "w" i row }' >v.vec
    embed --compile v.vec v.vectors
    texts 'w1 w100000' | env time -f %M -o kilobytes embed v.vectors >/dev/null
    holds "$(cat kilobytes) * 1024 < $(wc -c <v.vectors) / 4"
}
