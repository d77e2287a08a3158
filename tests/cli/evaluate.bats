#!/usr/bin/env bats
load common

DATA=$ROOT/tests/data/metrics

# rows COUNT CELL...: that row, COUNT times.
rows() {
    local IFS=$'\t'
    awk -v count="$1" -v row="${*:2}" 'BEGIN { while (count-- > 0) print row }'
}

metric() {
    awk -F'\t' -v name="$1" '$1 == name { print $2 }' "${2:-scores}"
}

# Precision is 0.95 from 0.9 up, 0.775 from 0.6 up, and 0.32 over all.
graded() {
    rows 1 label prediction probability
    rows 190 1 1 0.9 && rows 10 0 1 0.9
    rows 120 1 1 0.6 && rows 80 0 1 0.6
    rows 10 1 0 0.1 && rows 590 0 0 0.1
}

@test "the paper's six scores come first, then the aggressive class's own and the counts" {
    { rows 1 label prediction && rows 1 1 1.0 && rows 1 1 0 && rows 3 0 0; } | evaluate >scores
    same "$(head -9 scores | xargs)" "metric value f1_off 0.6667 f1_non 0.8571 f1_macro 0.7619 \
precision 0.8750 recall 0.7500 accuracy 0.8000 precision_off 1.0000 recall_off 0.5000"
    same "$(tail -6 scores | xargs)" "true_positives 1 false_positives 0 false_negatives 1 \
true_negatives 3 rows 5 unlabelled 0"
    same "$(metric roc_auc)" ""
}

@test "the scores are scikit-learn's" {
    evaluate "$DATA/predictions.tsv" >scores
    same "$(grep -Fxf "$DATA/scikit-learn.tsv" scores)" "$(cat "$DATA/scikit-learn.tsv")"
}

@test "so are those of classes, and of several labels" {
    for task in classes labels; do
        evaluate "$DATA/$task.tsv" >scores
        same "$(grep -Fxf "$DATA/$task.scikit-learn.tsv" scores)" "$(cat "$DATA/$task.scikit-learn.tsv")"
        holds "$(metric f1_macro_low) < $(metric f1_macro) && $(metric f1_macro) < $(metric f1_macro_high)"
    done
}

topics() {
    rows 1 topic label prediction
    rows 3 t10 odio odio && rows 1 t10 odio burla && rows 2 t10 burla burla
    rows 1 t9 odio odio && rows 1 t9 'sin daño' odio && rows 4 t8 '' odio
}

@test "--by, --classes and --confusion give tables in the user's names" {
    same "$(topics | evaluate --by topic | cut -f1,2,3,6 | xargs)" \
        "topic rows f1_macro accuracy t9 2 0.3333 0.5000 t10 6 0.8286 0.8333 mean 0.5810 0.6667 sd 0.3502 0.2357"
    same "$(topics | evaluate --classes | tail -n 2)" \
        $'odio\t0.8000\t0.8000\t0.8000\t5\t5\nsin daño\t0.0000\t0.0000\t0.0000\t1\t0'
    same "$(topics | evaluate --confusion | xargs)" \
        "label burla odio sin daño burla 2 0 0 odio 1 4 0 sin daño 0 1 0"
    refuses 1 'no column "fold"' evaluate --by fold <(topics)
    refuses 2 'choose one' evaluate --by topic --classes
}

@test "--metric is what intervals and comparisons speak of" {
    topics >ours
    sed '2,$s/burla$/otra/' ours >other
    evaluate --metric f1:burla --against other ours >scores
    same "$(metric against_f1.burla) $(metric difference) $(metric f1.burla_high)" "0.0000 0.8000 1.0000"
    evaluate --metric accuracy --against other ours >scores
    same "$(metric against_accuracy) $(metric difference) $(metric f1_macro)" "0.5000 0.2500 0.5333"
    same "$(evaluate --metric accuracy --against other --by topic ours | column difference | xargs)" \
        "0.0000 0.3333 0.1667 0.2357"
    graded | evaluate --metric macro-f1 >scores
    holds "$(metric f1_macro_low) < $(metric f1_macro) && $(metric f1_macro_low) > $(metric f1_off)"
    refuses 1 'name one, as in --metric f1:burla' evaluate --metric f1 ours
}

@test "several files are compared with the first" {
    mkdir runs
    topics >runs/all
    sed '2,$s/burla$/otra/' runs/all >runs/worse
    same "$(evaluate --metric accuracy runs/* | cut -f1,2,5 | xargs)" \
        "run accuracy difference all 0.7500 0.0000 worse 0.5000 -0.2500"
}

@test "--label scores one of several labels as if it were alone" {
    cut -f2,5 "$DATA/labels.tsv" | sed '1s/\.G//g' | evaluate >alone
    evaluate --label G "$DATA/labels.tsv" | cmp - alone
    evaluate --metric f1:G "$DATA/labels.tsv" >scores
    same "$(metric f1_off_low)" "$(metric f1_off_low alone)"
    sed '1s/\.G//g' "$DATA/labels.tsv" | evaluate >scores
    same "$(head -n "$(wc -l <alone)" scores)" "$(cat alone)"
    [ -n "$(metric f1.B)" ]
    refuses 1 "as in --label 'L'" evaluate --confusion "$DATA/labels.tsv"
}

@test "numbered classes are classes, and a soft label counts from a half up" {
    { rows 1 label prediction probability probability.{0,1,2} && rows 1 0 0 1 1 0 0 \
        && rows 1 1 1 1 0 1 0; } | evaluate >scores
    same "$(metric f1.1) $(metric f1_off)" "1.0000 "
    { rows 1 label prediction && rows 1 0.5 1 && rows 1 0.4 1; } | evaluate >scores
    same "$(metric true_positives) $(metric false_positives)" "1 1"
}

@test "labels and predictions of different kinds give no score" {
    refuses 1 ':1002: label "OFP" is not 1, 0 or empty' evaluate <(graded && rows 1 OFP 1 0.5)
    refuses 1 ':1002: label "2" is not 1, 0 or empty' evaluate <(graded && rows 1 2 1 0.5)
    refuses 1 'label "odio" is never predicted' evaluate <(rows 1 label prediction && rows 1 odio ODIO)
    for typed in Odio 'odio ' odio. $'sin dan\xcc\x83o'; do
        refuses 1 ":15: label \"$typed\" is spelt unlike" evaluate \
            <(topics && rows 1 t odio 'sin daño' && rows 1 t "$typed" odio)
    done
}

@test "rows with empty verdicts are skipped and counted" {
    { graded && rows 2 1 '' '' && rows 1 '' '' ''; } >ours
    evaluate --against ours ours >scores 2>said
    same "$(metric rows) $(metric unlabelled) $(metric unanswered) $(metric f1_off)" "1000 1 2 0.8611"
    grep 'skipped 2 labelled rows without a verdict' said
    refuses 1 'no labelled row has a verdict' evaluate <(rows 1 label prediction && rows 1 1 '')
}

@test "calibration error is the mean gap between promised and observed" {
    graded | evaluate >scores
    same "$(metric calibration_error)" 0.0600 # (|180 - 190| + 0 + |60 - 10|) / 1000
}

@test "without a probability, the score ranks the rows" {
    { rows 1 score prediction label && rows 1 2.5 1 1 && rows 1 -1 0 1 && rows 1 -0 1 0 \
        && rows 1 -3 0 0; } | evaluate >scores
    same "$(metric roc_auc) $(metric calibration_error)" "0.7500 "
}

@test "rows without a label are skipped and counted" {
    { graded && rows 7 '' 1 0.5; } | evaluate >scores
    same "$(metric rows) $(metric unlabelled) $(metric f1_off)" "1000 7 0.8611"
}

@test "--prefix picks a predictor, and a wrong one is told the right one" {
    { rows 1 label a.prediction b.prediction && rows 2 1 1 0 && rows 2 0 0 0; } >both
    evaluate --prefix a. --against both --against-prefix b. both >scores
    same "$(metric f1_off) $(metric against_f1_off)" "1.0000 0.0000"
    refuses 1 "use --prefix 'a.'" evaluate both
}

@test "--precision goes by the lower bound, not by the observed precision" {
    graded | evaluate --precision 0.7 >scores
    same "$(metric threshold) $(metric threshold_precision_low)" "0.600000 0.7316"
    graded | evaluate --precision 0.77 >scores
    same "$(metric threshold) $(metric threshold_recall)" "0.900000 0.5938"
}

@test "--rate rescales precision to the user's traffic" {
    graded | evaluate --precision 0.5 --rate 0.05 >scores
    # 0.05 * 190/320 against 0.95 * 10/680
    same "$(metric threshold) $(metric threshold_precision)" "0.900000 0.6800"
    same "$(metric threshold_flagged)" 0.0437
}

@test "a precision out of reach is said to be so" {
    graded | evaluate --precision 0.94 >scores 2>said
    same "$(metric threshold)" unreachable
    grep -q 'cannot be reached.*0.9104' said
}

@test "--thresholds lists precision and recall, flagging from the threshold up" {
    graded | evaluate --thresholds >table
    same "$(grep -E '^(threshold|0.60|0.65|0.95)' table | cut -f1,2,4 | xargs)" \
        "threshold precision recall 0.60 0.7750 0.9688 0.65 0.9500 0.5938 0.95 0.0000 0.0000"
}

@test "--against pairs rows by id, in any order" {
    graded | awk '{ print (NR > 1 ? NR % 400 : "id") "\t" $0 }' >ours
    { head -1 ours && tail -n +2 ours | sort -s -k1,1; } >sorted
    evaluate --against sorted ours >scores
    same "$(tail -4 scores | cut -f2 | xargs)" "0.0000 0.0000 0.0000 1.0000"
}

@test "--against finds a small steady gain that the two intervals would hide" {
    graded >ours
    awk -v OFS='\t' 'NR > 1 && NR <= 13 { $2 = 0 } 1' ours >other
    evaluate --against other ours >scores
    holds "$(metric against_f1_off) > $(metric f1_off_low)"
    holds "$(metric difference_low) > 0 && $(metric p_value) < 0.01"
}

@test "--against refuses other rows" {
    graded >ours
    head -500 ours >fewer
    sed '3s/^1/0/' ours >relabelled
    refuses 1 "ours:501: this row is missing from fewer" evaluate --against fewer ours
    refuses 1 "ours: 1000 labelled rows, but fewer has 499" evaluate --against ours fewer
    refuses 1 "ours:3: this row has the other label" evaluate --against relabelled ours
}

@test "one class gets its counts and a caveat, but no threshold" {
    { rows 1 label prediction probability && rows 3 0 0 0.1 && rows 1 0 1 0.8; } >harmless
    evaluate harmless >scores 2>said
    same "$(metric accuracy) $(metric roc_auc)" "0.7500 "
    grep -q "every label is 0" said
    refuses 1 "needs rows of both classes" evaluate --precision 0.5 harmless
}

@test "bad input gives no score" {
    refuses 1 "no row has a label" evaluate <(rows 1 label prediction)
    refuses 1 'no column "label"' evaluate <(rows 1 prediction)
    refuses 1 "through svmpredict" evaluate <(rows 1 label)
    refuses 1 ':1002: prediction "yes" is not 1 or 0' evaluate <(graded && rows 1 1 yes 0.5)
    refuses 1 'probability "1.5" is not from 0 to 1' evaluate <(graded && rows 1 1 1 1.5)
    refuses 1 "because svmpredict failed" evaluate <(graded && printf '\\!svmpredict')
    same "$(cat refused.out)" ""
    refuses 2 "--rate needs" evaluate --rate 0.1
    refuses 2 "from 0.01 to 1" evaluate --precision 90
}

@test "a terminal gets an aligned table" {
    graded >input
    script -qec "evaluate input" /dev/null >shown
    grep -q '^f1_off  *0.8611  F1 of the aggressive class' shown
    topics >input
    script -qec "evaluate input" /dev/null >shown
    grep -q '^sin daño     0.0000  0.0000  0.0000     1          0' shown
    grep -q '^label . prediction  burla  odio  sin daño' shown
}
