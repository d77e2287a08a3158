#!/usr/bin/env bats
load common

setup_file() {
    export ROWS=$BATS_FILE_TMPDIR/rows.tsv FEW=$BATS_FILE_TMPDIR/few.tsv
    normalize <"$SAMPLE" | umustats >"$ROWS"
    head -n 121 "$ROWS" >"$FEW"
}

setting() {
    svmpredict --describe "$1" | awk -v name="$2" '$1 == "setting" && $2 == name { print $3 }'
}

f1() {
    evaluate | awk '$1 == "f1_off" { print $2 }'
}

# numbers COUNT EVERY: every EVERYth row is aggressive, and lf.hint tends to say so.
numbers() {
    awk -v count="$1" -v every="$2" 'BEGIN {
        srand(3)
        print "id\tlabel\tlf.length\tlf.hint\temb.a.1"
        for (i = 1; i <= count; i++) {
            y = i % every == 0
            print i "\t" y "\t" int(1 + 280 * rand()) "\t" y / 2 + rand() "\t" rand() / 100
        }
    }'
}

@test "a positive score means aggressive whichever class comes first" {
    printf 'label\ttext\n0\tbuen día\n1\teres un idiota\n' >first.tsv
    printf 'label\ttext\n1\teres un idiota\n0\tbuen día\n' >second.tsv
    for rows in first.tsv second.tsv; do
        svmtrain model <$rows 2>log
        grep -q 'too few rows' log
        same "$(svmpredict model <first.tsv | column score | awk '{ print ($1 > 0) }' | xargs)" "0 1"
        same "$(setting model positive_label)" 1
    done
}

@test "cross-validation learns the sample, and writes each row once, in order" {
    svmtrain --cross-validate 3 --inner-folds 2 <"$ROWS" >out.tsv
    same "$(column id <out.tsv)" "$(column id <"$ROWS")"
    same "$(column fold <out.tsv | sort -u | xargs)" "1 2 3"
    same "$(head -n 1 out.tsv | grep -c 'lf\.\|tok\.')" 0
    holds "$(f1 <out.tsv) > 0.7"
}

@test "a fold's scores and reasons are those of a model that never saw the fold" {
    svmtrain --cross-validate 2 --explain <"$FEW" >out.tsv
    { echo fold && column fold <out.tsv; } | paste - "$FEW" >marked.tsv
    awk '$1 != 2' marked.tsv | svmtrain model
    awk '$1 != 1' marked.tsv | svmpredict --explain model >alone.tsv
    { echo fold && column fold <out.tsv; } | paste - out.tsv | awk '$1 != 1' >held.tsv
    paste <(column score <held.tsv) <(column score <alone.tsv) |
        awk '($1 - $2) ^ 2 > 1e-10 { print; exit 1 } END { if (NR < 50) exit 1 }'
    same "$(column reasons <held.tsv | cut -d= -f1)" "$(column reasons <alone.tsv | cut -d= -f1)"
}

@test "labels that mean nothing give no skill out of fold" {
    awk 'BEGIN { FS = OFS = "\t"; srand(5) }
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "label") at = i }
        NR > 1 { $at = rand() < 0.5 } 1' "$ROWS" |
        svmtrain --cross-validate 3 --inner-folds 0 | evaluate >scores
    holds "$(awk '$1 == "roc_auc" { print $2 }' scores) < 0.6"
}

@test "a group stays in one fold, and too many folds are refused" {
    awk '{ print (NR == 1 ? "thread" : NR % 7) "\t" $0 }' "$FEW" >rows.tsv
    svmtrain --cross-validate 3 --group thread --inner-folds 0 <rows.tsv >out.tsv
    same "$(paste <(column thread <out.tsv) <(column fold <out.tsv) | sort -u | wc -l)" 7
    refuses 1 "too few different texts or groups" svmtrain --cross-validate 8 --group thread <rows.tsv
    refuses 1 'no column "topic"' svmtrain --cross-validate 3 --group topic <rows.tsv
}

@test "one seed gives the same model on any number of threads, and is recorded" {
    svmtrain --seed 42 --threads 1 one <"$FEW"
    svmtrain --seed 42 --threads 2 two <"$FEW"
    cmp one two
    same "$(setting one seed)" 42
}

@test "rows without a label are skipped and counted" {
    printf 'label\ttext\n0\thola\n\tquién sabe\n1\tidiota\n\totra\n' | svmtrain model 2>log
    grep -q 'skipped 2 rows without a label' log
    same "$(setting model rows)" 2
}

@test "a rare class is found by weighting it, or by tuning the threshold" {
    numbers 400 20 >rows.tsv
    flagged() {
        svmtrain --no-ngrams --cost 0.05 "$@" model <rows.tsv
        svmpredict model <rows.tsv | column prediction | awk '{ n += $1 } END { print n }'
    }
    neither=$(flagged --class-weight none --calibration none)
    holds "$(flagged --calibration none) > $neither && $(flagged --class-weight none) > $neither"
    flagged --threshold 0.9
    same "$(setting model threshold)" 0.9
}

@test "scaling copes with lengths beside tiny values, and without it a stall is reported" {
    numbers 400 2 >rows.tsv
    svmtrain --no-ngrams model <rows.tsv 2>log
    [ ! -s log ]
    holds "$(svmpredict model <rows.tsv | f1) > 0.7"
    svmtrain --no-ngrams --scaling none --cost 1 --inner-folds 0 model <rows.tsv 2>log
    grep -q 'stalled.*leave out --scaling none' log
}

@test "options choose what is learnt from" {
    svmtrain --inner-folds 0 --no-ngrams model <"$FEW"
    same "$(setting model ngrams)" 0
    svmtrain --inner-folds 0 --ngrams word --exclude 'lf.*' --max-ngrams 50 model <"$FEW"
    same "$(svmpredict --describe --top 0 --no-header model | cut -f1 | sort -u | xargs)" "setting word"
    same "$(setting model ngrams)" 50
    refuses 1 'no feature matches "feeling"' svmtrain --exclude feeling model <"$FEW"
}

@test "corrections change a base model's mind, and it keeps what else it knew" {
    svmtrain --inner-folds 2 base <"$ROWS"
    for who in eres 'qué' vaya puro es tremendo otro pobre; do
        printf '1\t%s zorongo\n0\t%s artista\n' "$who" "$who"
    done | sed '1i label\ttext' | normalize | umustats >corrections.tsv
    svmtrain --base base model <corrections.tsv
    echo 'miren al zorongo' | normalize | umustats >new.tsv
    same "$(svmpredict base <new.tsv | column prediction)" 0
    same "$(svmpredict model <new.tsv | column prediction)" 1
    holds "$(svmpredict model <"$ROWS" | f1) > 0.85"
}

@test "corrections that are all mistakes of the base do not turn it upside down" {
    svmpredict <"$ROWS" >base.tsv
    # Every verdict on the first rows is overruled.
    head -n 41 base.tsv | awk -F'\t' '{ print NR == 1 ? "label\ttext" : 1 - $5 "\t" $3 }' |
        normalize | umustats | svmtrain --base default model 2>log
    grep -q 'learnt as exceptions' log
    holds "$(sed 2,41d "$ROWS" | svmpredict model | f1) > 0.7"
}

@test "a fair sample adapts the default model to its own idea of aggression" {
    # In this community, talk of tacos is an offence.
    { cat "$SAMPLE" && cut -f8 "$ROOT"/models/examples/*.tsv | grep -i '\btacos\?\b' | sed 's/^/t\t1\t/'; } |
        normalize | umustats | svmtrain --base default model
    same "$(setting model base)" adapted
    echo 'ya llegaron los tacos' | normalize | umustats >new.tsv
    holds "$(svmpredict model <new.tsv | column probability) > 1.5 * $(svmpredict <new.tsv | column probability)"
}

@test "bad input is refused with its place, and the old model stays" {
    echo old >model
    refuses 1 "stdin:1: the input is empty" svmtrain model </dev/null
    refuses 1 'no column "label"' svmtrain model < <(printf 'text\nhola\n')
    refuses 1 "no labelled rows" svmtrain model < <(printf 'label\ttext\n')
    refuses 1 "one class only" svmtrain model < <(printf 'label\ttext\n1\ta\n1\tb\n')
    refuses 1 "stdin:3: 1 field" svmtrain model < <(printf 'label\ttext\n1\ta\n0\n')
    refuses 1 'stdin:2: label "sí"' svmtrain model < <(printf 'label\ttext\nsí\ta\n')
    refuses 1 "stdin:2: invalid UTF-8" svmtrain model < <(printf 'label\ttext\n1\t\xff\n0\tb\n')
    refuses 1 'stdin:2: "0,5" in column 3' svmtrain model < <(printf 'label\ttext\tlf.a\n1\ta\t0,5\n')
    refuses 1 "nothing to learn from" svmtrain --no-ngrams model < <(printf 'label\ttext\n1\ta\n')
    refuses 1 "umustats failed" svmtrain model < <(cat "$FEW" && printf '\\!umustats')
    same "$(cat model)" old
}

@test "a full disk or a missing folder is reported, and the old model stays" {
    echo old >model
    refuses 1 "model: cannot write" bash -c 'ulimit -f 4; exec svmtrain --inner-folds 0 model' <"$FEW"
    same "$(cat model*)" old
    refuses 1 "nowhere/model" svmtrain nowhere/model <"$FEW"
}

@test "a corpus named in place of the model is not overwritten, but a damaged model is" {
    cp "$SAMPLE" train.tsv
    gzip -k train.tsv
    refuses 1 'train.tsv: this is a text file, which the new model' svmtrain train.tsv <"$FEW"
    refuses 1 'this is a gzip file' svmtrain train.tsv.gz <"$FEW"
    cmp train.tsv "$SAMPLE"
    head -c 500 "$ROOT/models/default.model" >model
    svmtrain --inner-folds 0 model <"$FEW"
    svmpredict model <"$FEW" >/dev/null
}

@test "bad usage exits with 2" {
    refuses 2 "missing operand" svmtrain
    refuses 2 "leave out MODEL" svmtrain --cross-validate 5 model
    refuses 2 "need --cross-validate" svmtrain --explain model
    refuses 2 'called "words"' svmtrain --ngrams chars,words model
    refuses 2 "--base decides" svmtrain --base default --exclude 'lf.*' model
}
