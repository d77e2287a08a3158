#!/usr/bin/env bats
# What must be right, whole and private with no options.
load common

setup_file() {
    export ROWS=$BATS_FILE_TMPDIR/rows.tsv
    normalize "$SAMPLE" | umustats >"$ROWS"
}

setting() {
    svmpredict --describe "$1" | awk -v name="$2" '$1 == "setting" && $2 == name { print $3; exit }'
}

# long_rows BURIED: short and long posts. With 1, a long positive one has one telling word among kind ones;
# with 0, telling words are only commoner in it.
long_rows() {
    awk -v buried="$1" 'BEGIN {
        srand(4)
        print "label\ttext"
        for (i = 0; i < 900; i++) {
            y = i % 2; n = i % 3 ? 4 : 40 + int(160 * rand()); text = ""
            for (j = 0; j < n; j++) {
                tells = buried ? y && j == 2 && (n > 4 || i % 4 == 1) : rand() < (y ? 0.4 : 0.15)
                text = text " " (tells ? "malo" : buried && rand() < (n > 4 ? i % 7 / 20 : 0.5 - y / 2) ? "bueno" : "w" int(50 * rand()))
            }
            print y "\t" text
        }
    }'
}

@test "long posts are judged by their parts only where the inner folds bear that out" {
    long_rows 0 | svmtrain spread
    same "$(setting spread passages)" never
    long_rows 1 | tee rows.tsv | svmtrain buried
    same "$(setting buried passages)" if_long
    svmtrain --threshold 0.9 strict <rows.tsv
    paste <(svmpredict buried <rows.tsv | column probability) <(svmpredict strict <rows.tsv | column probability) |
        awk '($1 - $2) ^ 2 > 2e-12 { print; exit 1 }'
}

@test "copies of a post share its fold" {
    awk -F'\t' 'NR == 1 { print "origin\tlabel\ttext" } NR > 1 && NR < 80 {
        print NR "\t" $2 "\t" $3
        print NR "\t" $2 "\tRT @juan: " $3 " https://t.co/x" NR
        gsub(/[.,!]/, "", $3); gsub(/a/, "A", $3); gsub(/@usuArio/, "@otra", $3)
        if ($3 !~ /http/) print NR "\t" $2 "\t¡" $3 "... vía @ana"
    }' "$SAMPLE" | normalize | svmtrain --cross-validate 5 --inner-folds 0 >out.tsv
    same "$(paste <(column origin <out.tsv) <(column fold <out.tsv) | sort -u | wc -l)" 78
}

@test "a model trained with a list of the user's is refused a stream made without it" {
    mkdir -p words/feelings
    { cat "$ROOT/lexicons/feelings/insult.animal.txt" && echo zorongo; } >words/feelings/insult.animal.txt
    normalize "$SAMPLE" | umustats --lexicons words | tee own.tsv | svmtrain --inner-folds 0 model
    refuses 1 'word list "feelings.insult.animal"' svmpredict model <"$ROWS"
    refuses 1 'name its folder with --lexicons' bronca --model model "$SAMPLE"
    svmpredict model <own.tsv 2>log >/dev/null
    svmtrain --inner-folds 0 plain <"$ROWS"
    svmpredict plain <own.tsv 2>>log >/dev/null
    same "$(cat log)" ''
    echo zurumbo >>words/feelings/insult.animal.txt
    bronca --lexicons words --model model "$SAMPLE" 2>&1 >/dev/null | grep 'has changed'
    sed '1s/umustats.forms.[0-9a-f]*/umustats.forms.00000000/' "$ROWS" | svmpredict plain 2>&1 >/dev/null |
        grep 'another table of word forms'
}

# corrected FILE: trains on the corrections, which must hold, and prints how many other verdicts moved.
corrected() {
    normalize "$1" | umustats | tee fixes.tsv | svmtrain --base default model
    same "$(svmpredict model <fixes.tsv | column prediction)" "$(column label <fixes.tsv)" || return
    paste <(svmpredict <"$ROWS" | column prediction) <(svmpredict model <"$ROWS" | column prediction) |
        awk '{ moved += $1 != $2 } END { print moved }'
}

@test "a few corrections hold on their own posts, and move few others" {
    printf 'label\ttext\n0\tEres un idiota, te voy a matar\n' >alarm.tsv
    moved=$(corrected alarm.tsv)
    holds "$moved <= 2"
    printf 'label\ttext\n1\tBuenos días a todos\n0\tPinche puto imbécil\n1\thola\n0\thola\n' >both.tsv
    normalize both.tsv | umustats | svmtrain --base default model
    same "$(bronca --model model both.tsv | column prediction | xargs)" "1 0 0 0"
}

@test "four positives among hundreds of rows leave the base as good as it was" {
    awk -F'\t' 'NR == 1 || $2 == 0 || n++ < 4' "$SAMPLE" >skewed.tsv
    moved=$(corrected skewed.tsv)
    mistakes=$(paste <(column label <fixes.tsv) <(svmpredict <fixes.tsv | column prediction) | awk '$1 != $2' | wc -l)
    holds "$moved <= $mistakes + 12"
}

@test "a stage that is ended by a signal, or fails into a file, leaves the old model" {
    echo old >model
    for _ in $(seq 40); do tail -n +2 "$SAMPLE"; done | cat <(head -n 1 "$SAMPLE") - >big.tsv
    mkfifo pipe
    for signal in TERM HUP KILL; do
        normalize big.tsv >pipe &
        { read -r header && kill -s $signal $! && echo "$header" && cat; } <pipe >cut.tsv
        refuses 1 'stdin:' svmtrain --inner-folds 0 model <cut.tsv
        [ $signal = KILL ] || grep 'because normalize failed' refused.err
    done
    { head -n 50 "$SAMPLE" && printf '9\t1\t\xff\n'; } >bad.tsv
    run -1 bash -c 'set -o pipefail; normalize bad.tsv | umustats >features.tsv'
    refuses 1 'because umustats failed' svmtrain model <features.tsv
    same "$(cat model)" old
}

@test "a stage that waits for a live feed marks its output when it is ended" {
    mkfifo feed
    umustats <feed >out.tsv &
    exec {writer}>feed
    echo hola | normalize >&"$writer"
    until [ "$(wc -l <out.tsv)" = 2 ]; do sleep 0.05; done
    kill $! && wait $! || same $? 143
    exec {writer}>&-
    same "$(tail -n 1 out.tsv)" '\!umustats'
}

@test "a model gives back no post's name, number or address, even from copies" {
    secret='Ximenilda Quetzalbarra vive en Tlacoquemecatl, 55 1234 9876, xq@correo.example, maldita'
    { head -n 100 "$SAMPLE" && printf 's\t1\t%s\n' "$secret" "RT @ana: $secret" "$secret!!"; } |
        normalize | umustats | svmtrain model
    { svmpredict --describe --top 0 model | cut -f2 && strings model; } >told
    run -1 grep -iE 'xime|nilda|quetz|lbarr|tlaco|1234|9876|correo|vive en' told
    grep -qx 'que' told
    grep -qx '(private)' told
}

@test "without the features, the word lists leave no trace in a model" {
    svmtrain --inner-folds 0 --exclude 'lf.*' ablated <"$ROWS"
    normalize "$SAMPLE" | svmtrain --inner-folds 0 plain
    cmp ablated plain
    svmtrain --inner-folds 0 --exclude feelings model <"$ROWS"
    svmpredict --describe --top 0 model >listed
    run -1 grep -E 'insult\.|swear' listed
    grep -q negation listed
}

learn_corrections() {
    normalize --format tsv | umustats | svmtrain --base default fixed.model
}

judged() {
    printf '%s\n' "${@:2}" | bronca --format lines --model fixed.model |
        tsvexport --to tsv --no-header --columns "$1"
}

@test "a correction holds for a category, and beside a later one of another label" {
    printf '%s\t%s\t%s\t%s\n' text label label.threat label.profanity \
        'qué bonita está tu casa' '' 1 '' 'te voy a matar' 1 0 '' \
        'ya llegó el gas' 1 '' '' 'ya llegó el gas' '' '' 0 | learn_corrections
    same "$(judged prediction,prediction.threat 'qué bonita está tu casa' 'te voy a matar')" \
        $'1\t1\n1\t0'
    same "$(judged prediction 'ya llegó el gas')" 1
}

@test "a correction of a post without words flags no other such post" {
    printf 'text\tlabel\nhttps://malo.example/x\t1\n' | learn_corrections
    same "$(judged prediction @maria https://bueno.example)" $'0\n0'
}

@test "a model has no run of characters that only one post has" {
    printf '%s\t%s\n' text label 'hola Xochiquetzalli' 0 'hola idiota' 1 'hola amiga' 0 |
        normalize | umustats | svmtrain fixed.model
    svmpredict --describe --top 0 fixed.model >listing
    grep -q 'chars.*hol' listing
    run -1 grep 'chars.*private' listing
}
