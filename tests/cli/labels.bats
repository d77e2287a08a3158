#!/usr/bin/env bats
# Classes, several labels and soft targets, through the linear learner and the ensemble.
load common

# Each post has a topic, perhaps a colour, and some words that mean nothing.
setup_file() {
    export ROWS=$BATS_FILE_TMPDIR/rows.tsv
    awk 'BEGIN {
        srand(2)
        split("NO NOE 7", classes); split("tacos futbol lluvia", words)
        print "id\tlabel\tlabel.red\tlabel.size\tpart\ttext"
        for (i = 1; i <= 150; i++) {
            k = i % 15 == 0 ? 3 : 1 + i % 2; red = rand() < 0.3; big = rand() < 0.5
            print i "\t" classes[k] "\t" (i % 7 ? red : "") "\t" (big ? "big" : "small") "\tp" i % 3 * 5 \
                "\tw" int(40 * rand()) " " words[k] (red ? " rojo" : "") (big ? " enorme" : " chico") " n" i
        }
    }' >"$ROWS"
}

agreement() {
    paste <(column "$1" <out.tsv) <(column "$2" <out.tsv) |
        awk -F'\t' '$1 != "" { n++; same += $1 == $2 } END { print same / n }'
}

@test "every label gets its columns, and classes come back as they were written" {
    svmtrain --cross-validate 3 --explain <"$ROWS" >out.tsv
    same "$(head -n 1 out.tsv | cut -f7- | xargs)" "$(xargs <<<'prediction probability
        probability.7 probability.NO probability.NOE note prediction.red probability.red
        prediction.size probability.size probability.size.big probability.size.small
        fold bias reasons bias.red reasons.red bias.size reasons.size')"
    holds "$(agreement label prediction) > 0.95 && $(agreement label.red prediction.red) > 0.95"
    holds "$(agreement label.size prediction.size) > 0.95"
    awk -F'\t' 'NR > 1 && ($9 + $10 + $11 - 1) ^ 2 > 1e-10 { exit 1 }' out.tsv
    same "$(awk -F'\t' '$2 == 7' out.tsv | cut -f21 | cut -d= -f1 | sort -u)" lluvia
}

@test "a stored model of several labels scores alike in bronca, and an ensemble keeps its classes" {
    svmtrain model <"$ROWS"
    printf 'lluvia rojo chico\nfutbol enorme\n' >posts.txt
    normalize posts.txt | umustats | svmpredict model | tee out.tsv | cmp - <(bronca --model model posts.txt)
    same "$(column prediction <out.tsv | xargs) $(column prediction.red <out.tsv | xargs)" "7 NOE 1 0"
    normalize posts.txt | svmpredict --prefix a. model | svmpredict --prefix b. model | ensemble >both.tsv
    for name in prediction probability.NOE prediction.size prediction.red; do
        same "$(column $name <both.tsv)" "$(column $name <out.tsv)"
    done
}

@test "a class of two rows is refused by name" {
    sed '5,6s/\tNOE\?\t/\tNEO\t/' "$ROWS" >typo.tsv
    refuses 1 'stdin:5: label "NEO" is a class of only 2 rows' svmtrain model <typo.tsv
    refuses 1 '"OFP"' svmtrain --metric f1:OFP model <"$ROWS"
}

@test "soft targets are learnt, from fractions or from a teacher" {
    for i in $(seq 30); do printf '0.9\tsi %s\n0.6\tquizas %s\n0.1\tno %s\n' "a$i" "b$i" "c$i"; done |
        sed '1i label\ttext' | svmtrain model
    printf 'text\nsi\nquizas\nno\n' | svmpredict model | column probability |
        paste - <(printf '%s\n' 0.9 0.6 0.1) | awk '($1 - $2) ^ 2 > 0.01 { print; exit 1 }'
    svmtrain teacher <"$ROWS"
    cut -f1,6 "$ROWS" | svmpredict --prefix t. teacher | svmtrain --teacher t. student
    svmpredict student <"$ROWS" >out.tsv
    holds "$(agreement label prediction) > 0.95 && $(agreement label.size prediction.size) > 0.95"
}

@test "the user's folds are kept, and a share of the rows makes a smaller model" {
    svmtrain --folds part <"$ROWS" >out.tsv
    same "$(paste <(column part <out.tsv) <(column fold <out.tsv) | sort -u -k2 | xargs)" "p0 1 p5 2 p10 3"
    svmtrain --train-share 0.2 model <"$ROWS"
    rows=$(svmpredict --describe model | awk '$2 == "rows" { print $3 }')
    holds "$rows >= 30 && $rows < 38"
}

@test "corrections that all say NO are taken for that class" {
    svmtrain classes.model <"$ROWS"
    printf 'label\ttext\nNO\tfutbol rojo\n' | normalize >fix.tsv
    svmtrain --base classes.model fixed.model <fix.tsv
    same "$(svmpredict classes.model <fix.tsv | column prediction)" NOE
    same "$(svmpredict fixed.model <fix.tsv | column prediction)" NO
}

@test "two spellings of one number are one class" {
    run -1 svmtrain model < <(printf 'label\ttext\n1\thola\n1.0\tadiós\n')
    [[ $output == *'one class only'* ]]
}

@test "a note of the user's own survives a predictor" {
    printf 'label\ttext\n0\thola\n1\tidiota\n' | svmtrain model
    same "$(printf 'text\tnote\nidiota\tmía\n' | svmpredict model | column input.note)" mía
}
