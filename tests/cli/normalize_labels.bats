#!/usr/bin/env bats
# Labels, and the choice of rows.
load common
load normalize

# labels_of VALUE...: what a column of these values becomes.
labels_of() {
    { echo 'text;label' && printf 'a;%s\n' "$@"; } | normalize | column label | paste -sd' '
}

@test "a column of yes and no becomes 1 and 0, and fractions are soft targets" {
    same "$(labels_of 1 0 1,0 VERDADERO SI No '' '?' NA ' 1 ' 0.0)" '1 0 1 1 1 0    1 0'
    same "$(labels_of 0.25 0,75 1.0 0)" '0.25 0.75 1 0'
}

@test "classes stay as written, in whatever order they come" {
    same "$(labels_of NO NO OFP NO)" 'NO NO OFP NO'
    same "$(labels_of OFP NO '?')" 'OFP NO '
    same "$(labels_of YES NO YES UNKNOWN)" 'YES NO YES UNKNOWN'
    same "$(labels_of 0.0 1.0 2.0)" '0.0 1.0 2.0'
}

@test "more rows than fit in memory wait for the column to show its kind" {
    { echo text,label && seq -f 'publicación número %g,NO' 120000; } >in
    normalize in | column label | uniq -c | xargs >out
    echo último,OFG | cat in - | normalize | tee rows | column label | uniq -c | xargs >>out
    same "$(cat out)" $'120000 0\n120000 NO 1 OFG'
    column id <rows | cmp - <(seq 120001)
    TMPDIR=absent refuses 1 'absent: cannot make a temporary file' normalize in
}

@test "several labels are each judged alone" {
    gives 'text,odio,tipo,x\na,sí,NO,1\nb,,OFP,2\nc,no,NO,3\n' \
        'id|label.odio|label.tipo|raw|text|x/1|1|NO|a|a|1/2||OFP|b|b|2/3|0|NO|c|c|3' --label-column odio,3
    mv out stream
    normalize stream | cmp - stream
    gives 'text,label,odio\na,1,0\n' 'id|label|label.odio|raw|text/1|1|0|a|a' --label-column label,odio
    gives '{"text":"a","label":{"odio":true}}\n' 'id|label.odio|raw|text/1|1|a|a'
    gives 'text,y,label.z\na,1,0\n' 'id|label|raw|text|input.label.z/1|1|a|a|0' --label-column y
    fails 'text,odio\na,1\n' 'no column "tipo"' --label-column odio,tipo
}

@test "--positive makes any column binary, and names each value that it never met" {
    printf 'text;label\n' >in
    printf 'a;%s\n' 1 No '' NA ' 1 ' OFP 2 >>in
    same "$(normalize --positive ofp,2.0,OFG in 2>tally | column label | paste -sd,)" '0,0,,,0,1,1'
    grep -E 'OFP +1 +1$' tally
    grep -E ' 1 +0 +2$' tally
    grep -E 'NA +unknown +1$' tally
    same "$(grep -o 'no label was "[^"]*"' tally)" 'no label was "OFG"'
}

@test "a label column that was guessed is named" {
    printf 'comment,aggressiveness,toxicity\na,1,0\n' | normalize 2>&1 |
        grep -F 'the column "aggressiveness" is taken as the label'
    same "$(printf 'text,label\na,1\n' | normalize 2>&1 >/dev/null)" ''
    printf 'text,class,category\na,1,b\n' | normalize 2>&1 | grep -F -- --label-column
}

@test "a label that the first JSON record lacks is not dropped" {
    local records='{"text":"a"}\n{"text":"b","label":1}\n'
    fails "$records" 'stdin:2: "label" looks like a label'
    fails '[{"text":"a"},{"text":"b","agresivo":1}]' --label-column
    gives "$records" 'id|label|raw|text/1||a|a/2|1|b|b' --label-column label
}

@test "labels one a line must match the texts in number" {
    printf 'label\r\n1\r\nno\r\n\r\n' >labels
    gives 'a\nb\n' 'id|label|raw|text/1|1|a|a/2|0|b|b' --labels labels
    fails 'a\n' 'labels:3: more labels than the 1 texts' --labels labels
    fails 'a\nb\nc\nd\n' 'only 3 labels' --labels labels
    printf '1\n7\t1\n' >labels
    fails 'a\nb\n' 'more than a label' --labels labels
}

@test "labels in a table are joined by id" {
    local texts='ID,ironía,text\nx,?,a\ny,?,b\nz,?,c\n'
    printf 'ID,tema,ironía\nz,t,0\nx,t,1\nw,t,1\n' >gold.csv
    printf %b "$texts" | shows id,label 'x|1/y|/z|0' --labels gold.csv --label-column ironía 2>err
    grep -F 'have no label: 1' err
    grep -F 'ids that no text has: 1' err
    printf %b "$texts" | shows 'label.*' 't|1/|/t|0' --labels gold.csv --label-column tema,ironía
    fails "$texts" 'no label column among "ID", "tema", "ironía"' --labels gold.csv
    for gold in 'y\tOFP\nx\tNO\n' 'id,valor\ny,OFP\nx,NO\n' '[{"id":"y","label":"OFP"},{"id":"x","label":"NO"}]'; do
        printf %b "$texts" | shows label 'NO/OFP/' --labels <(printf %b "$gold")
    done
    fails "$texts" 'comes again with another label' --labels <(printf 'x\t1\nx\t0\n')
    fails "$texts" "none of its ids is a text's" --labels <(printf 'q\t1\n')
}

@test "--where keeps rows by value, with their numbers and their labels" {
    printf 'text,lang,n\na,en,1\nb,ES,1\nc,pt,2\nd,es,2\n' >in
    shows id,raw '2|b/3|c/4|d' --where lang=es,pt <in
    shows id,raw '4|d' --where lang=es --where 'n!=1' <in
    shows raw,label 'b|0/d|1' --where lang=es --labels <(printf '%s\n' 1 0 0 1) <in
    normalize --where lang=fr in 2>&1 | grep -F 'none of the 4 records was kept'
    refuses 1 'no column "idioma"' normalize --where idioma=es in
    refuses 2 language=es normalize --where es in
}
