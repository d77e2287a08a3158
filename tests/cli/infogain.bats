#!/usr/bin/env bats
load common

DATA=$ROOT/tests/data/metrics

# agreeing N: 20 rows, in which a 0/1 feature equals the label N times in each 10.
agreeing() {
    awk -v n="$1" 'BEGIN { print "label\tlf.x"
        for (i = 0; i < 20; i++) print int(i / 10) "\t" (int(i / 10) + (i % 10 >= n)) % 2 }'
}

@test "the gains are Weka's, best first, with two classes and with four" {
    for stem in "$DATA/" "$DATA/classes."; do
        infogain "${stem}features.tsv" >gains
        same "$(head -1 gains)" $'feature\tgain'
        column gain <gains | LC_ALL=C sort -rnc
        same "$(awk 'NR == FNR { weka[$1] = $2; next }
            $1 in weka && ($2 - weka[$1])^2 < 0.00006^2 { agreed++ }
            END { print agreed }' "${stem}weka.tsv" gains)" 36
    done
}

@test "several labels each get a gain, from the rows that have that label" {
    agreeing 8 | awk -v OFS='\t' 'NR == 1 { print "label.A", "label.B", $2; next }
        { print $1, $1 == $2 ? ($1 ? "yes" : "no") : "", $2 }' >two
    same "$(infogain two | xargs)" "feature gain gain.A gain.B lf.x 0.639036 0.278072 1.000000"
    same "$(infogain --label B two | xargs)" "feature gain lf.x 1.000000"
    same "$(sed 1s/label.A/label/ two | infogain | xargs)" "feature gain gain.B lf.x 0.278072 1.000000"
}

@test "a cut is charged by the number of candidate cuts, not of rows" {
    same "$(agreeing 8 | infogain | column gain)" 0.278072
    same "$(agreeing 7 | infogain | column gain)" 0.000000
}

@test "--top and --select narrow the list" {
    same "$(infogain --top 3 "$DATA/features.tsv")" "$(infogain "$DATA/features.tsv" | sed 4q)"
    same "$(infogain --select 'lf.f*[05]' --select lf.count0 "$DATA/features.tsv" \
        | column feature | xargs)" "lf.flag5 lf.flag0 lf.count0"
    same "$(infogain --select flag0,count0,bands1 --exclude 'b*' "$DATA/features.tsv" \
        | column feature | xargs)" "lf.flag0 lf.count0"
    same "$(agreeing 10 | sed 1s/lf.x/mine/ | infogain --select mine | tail -1)" $'mine\t1.000000'
}

@test "rows without a label are skipped and counted" {
    same "$({ agreeing 8 && printf '\t1\n'; } | infogain 2>said | column gain)" 0.278072
    grep -q "skipped 1 row without a label" said
}

@test "bad input gives no ranking" {
    refuses 1 "through umustats" infogain <(printf 'label\ttext\n')
    refuses 1 'no column "label"' infogain <(printf 'lf.x\n')
    refuses 1 'no feature matches "emb.*"' infogain --select 'emb.*' <(agreeing 8)
    refuses 1 "10 labelled rows are all of one class" infogain <(agreeing 8 | sed 11q)
    refuses 1 ':22: "0,5" in column 2' infogain <(agreeing 8 && printf '1\t0,5\n')
    same "$(cat refused.out)" ""
}

@test "a terminal gets a bar chart, without the header's control characters" {
    agreeing 8 | sed $'1s/x/\e[2J/' >input
    script -qec "infogain input" /dev/null >shown
    grep -qF 'lf.?[2J  0.2781  ████' shown
}
