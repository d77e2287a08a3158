#!/usr/bin/env bats
load common

setup_file() {
    export ROWS=$BATS_FILE_TMPDIR/rows.tsv MODEL=$BATS_FILE_TMPDIR/model
    normalize <"$SAMPLE" | umustats | awk 'NR <= 201' >"$ROWS"
    svmtrain --inner-folds 2 "$MODEL" <"$ROWS"
}

posts() {
    printf '%s\n' "$@" | normalize --format lines | umustats
}

long_post() {
    local filler
    filler=$(grep -m 1 '^antes' "$ROOT/models/audit/slots.tsv" | cut -f2)
    echo "$filler $1 $filler"
}

on_terminal() {
    script --quiet --return --command "$1" /dev/null </dev/null
}

@test "each row gets a verdict, and posts that cannot be judged get a note" {
    printf 'id\ttext\n1\thola\n2\t\n3\t🙃🙃\n4\tqzxwk\n5\tI think that you are all wrong about this\n' |
        normalize | umustats | svmpredict "$MODEL" >out.tsv
    same "$(head -n 1 out.tsv | xargs)" "id raw text prediction probability score note"
    same "$(column id <out.tsv | xargs)" "1 2 3 4 5"
    same "$(column note <out.tsv | sed -n '1,3p;5p' | paste -sd,)" ",empty,,not_spanish"
    same "$(grep -ciwE 'nan|inf' out.tsv)" 0
}

@test "an error noted upstream is carried on" {
    posts hola | sed '1s/$/\tnote/; 2s/$/\terror/' | svmpredict "$MODEL" >out.tsv
    same "$(column note <out.tsv) $(grep -c input.note out.tsv)" "error 0"
}

@test "the verdict follows the probability, and by default the sign of the score" {
    svmpredict "$MODEL" <"$ROWS" >out.tsv
    paste <(column prediction <out.tsv) <(column score <out.tsv) | awk '$1 != ($2 > 0) { exit 1 }'
    threshold=$(column probability <out.tsv | sed -n 7p)
    svmpredict --threshold "$threshold" "$MODEL" <"$ROWS" >out.tsv
    paste <(column prediction <out.tsv) <(column probability <out.tsv) |
        awk -v threshold="$threshold" '$1 != ($2 >= threshold) { exit 1 }'
    refuses 2 "from 0 to 1" svmpredict --threshold 50 "$MODEL"
}

@test "two predictors share a stream, and nothing is overwritten" {
    svmpredict --prefix a. --keep-features "$MODEL" <"$ROWS" | svmpredict --keep-features "$MODEL" |
        svmpredict "$MODEL" >out.tsv
    same "$(column a.score <out.tsv)" "$(column score <out.tsv)"
    same "$(column input.score <out.tsv)" "$(column score <out.tsv)"
    same "$(svmpredict --no-header "$MODEL" <"$ROWS" | wc -l)" 200
}

@test "a score does not depend on the order of rows or columns" {
    { head -n 1 "$ROWS" && tail -n +2 "$ROWS" | tac; } |
        awk -F'\t' '{ for (i = NF; i > 1; i--) printf "%s\t", $i; print $1 }' >reversed.tsv
    same "$(svmpredict "$MODEL" <reversed.tsv | column score | tac)" \
        "$(svmpredict "$MODEL" <"$ROWS" | column score)"
}

@test "a missing column, or other vectors, are refused by name" {
    printf 'id\tlabel\tlf.a\temb.f00d.1\n1\t1\t1\t2\n2\t0\t0\t1\n' >rows.tsv
    svmtrain --no-ngrams model <rows.tsv
    refuses 1 'no column "emb.f00d.1"; pipe the stream through embed' svmpredict model < <(cut -f1-3 rows.tsv)
    refuses 1 'other vectors' svmpredict model < <(sed s/f00d/beef/ rows.tsv)
    refuses 1 'through umustats' svmpredict "$MODEL" < <(echo hola | normalize)
    refuses 1 'entries in "tok.raw"' svmpredict --explain "$MODEL" < <(posts hola | sed '2s/$/ más/')
}

@test "the bias and the reasons add up to the score" {
    { cat "$ROWS" && posts "$(long_post 'Eres un idiota.')" | sed '1d; s/\t/\t1\t/'; } >rows.tsv
    for top in 0 3 40; do
        svmpredict --explain --top $top <rows.tsv >out.tsv
        paste -d' ' <(column score <out.tsv) <(column bias <out.tsv) <(column reasons <out.tsv) |
            awk -v top=$top '{
                sum = $2
                for (i = 3; i <= NF; i++) {
                    sub(/.*=/, "", $i)
                    sum += $i
                    if (i > 3 && i < NF && $i * $i > $(i - 1) * $(i - 1)) exit 1
                }
                if ((sum - $1) ^ 2 > 1e-8 || (top == 0 ? $NF + 0 != 0 : NF > top + 3)) exit 1
            } END { if (NR != 201) exit 1 }'
    done
}

@test "reasons quote words as they were typed" {
    posts '@usuario eres un 1d10t4 y me das ASCO' | svmpredict --explain | column reasons >listed
    grep -q '1d10t4=+' listed
    grep -q 'ASCO=+' listed
    grep -q 'lf\.[a-z_.]*=[+-]' listed
}

@test "an insult in a long post is found and named, and a long harmless post passes" {
    posts "$(long_post 'Eres un imbécil.')" "$(long_post 'Eres un amor.')" | svmpredict --explain >out.tsv
    same "$(column prediction <out.tsv | xargs)" "1 0"
    same "$(column reasons <out.tsv | sed -n '1s/=.*//p')" imbécil
}

@test "a terminal gets highlighted words, and none of a post's control characters" {
    posts $'eres un idiota \e]0;x\a\e[2J \xc2\x9b31m' >rows.tsv
    on_terminal 'NO_COLOR= svmpredict --explain <rows.tsv' >coloured
    grep -qF $'idiota\e[0m ?]0;x' coloured
    on_terminal 'NO_COLOR=1 svmpredict --explain <rows.tsv; svmpredict <rows.tsv' >plain
    same "$(grep -c idiota plain)" 3
    same "$(sed $'s/\e\\[[0-9;]*m//g' coloured | cat - plain | grep -c $'\e\\|\a\\|\xc2\x9b')" 0
}

@test "a verdict comes while the input is still open" {
    coproc { normalize | umustats | svmpredict; }
    input=${COPROC[1]}
    printf 'id\ttext\n7\teres un idiota\n' >&"$input"
    read -r -t 20 _ <&"${COPROC[0]}"
    read -r -t 20 row <&"${COPROC[0]}"
    exec {input}>&-
    same "$(cut -f1,4 <<<"$row" | xargs)" "7 1"
}

@test "a megabyte of laughter is one harmless row" {
    { awk 'BEGIN { for (i = 0; i < 350000; i++) printf "ja "; print "" }' && echo 'eres un idiota'; } |
        normalize | umustats | svmpredict --explain >out.tsv
    same "$(column prediction <out.tsv | xargs)" "0 1"
}

@test "a damaged model, or a file of another kind, is refused before any row" {
    size=$(wc -c <"$MODEL")
    head -c $((size / 2)) "$MODEL" >half
    { head -c $((size - 100)) "$MODEL" && printf '\x55\xAA' && tail -c 98 "$MODEL"; } >altered
    printf '2 2\na 3 4\nb 0 2\n' >words.vec
    refuses 1 "half: damaged: truncated" svmpredict half <"$ROWS"
    refuses 1 "altered: damaged: its checksum" svmpredict altered <"$ROWS"
    [ ! -s refused.out ]
    refuses 1 "a fastText .vec file, not an SVM model" svmpredict words.vec <"$ROWS"
    refuses 1 "missing: cannot open" svmpredict missing <"$ROWS"
}

@test "a version 1 model scores as it always did, and a later version is refused" {
    old=$ROOT/tests/data/svm
    svmpredict "$old/version1.model" <"$old/version1-rows.tsv" >out.tsv
    same "$(column score <out.tsv)" "$(column expected <out.tsv)"
    { head -c 8 "$old/version1.model" && printf '\x63' && tail -c +10 "$old/version1.model"; } >later
    refuses 1 "version 99, but this program reads up to version 2" svmpredict later </dev/null
}
