#!/usr/bin/env bats
# What report writes. report_browser.bats has what the page then does.
load common

export LC_ALL=C
METRICS=$ROOT/tests/data/metrics

# posts COUNT LABEL: probabilities in scrambled order, and "post N" at N in 1000.
posts() {
    awk -v count="$1" -v label="$2" 'BEGIN {
        print "id\tlabel\traw\tprediction\tprobability"
        for (i = 0; i < count; i++) {
            n = i * 387 % 1000
            print i "\t" label "\tpost " n "\t" (n >= 500) "\t" n / 1000
        } }'
}

# rows LINE...: a stream whose cells are parted by "|".
rows() {
    printf '%s\n' "$@" | tr '|' '\t'
}

# The posts' texts, with each mark as [TITLE: text], or as [CLASS text] if it has no title.
shown() {
    sed -E 's/<mark [^>]*title="([^"]*)">/[\1: /g; s/<mark class="(\w*)">/[\1 /g; s,</mark>,],g' "$@" |
        sed -n 's/.*lang="es">\([^<]*\)<.*/\1/p' | paste -sd ' '
}

# The page's words, without its markup, style or script.
words() {
    sed '/<style>/,/<\/style>/d; /<script/,/<\/script>/d; s/<[^>]*>/ /g' "$@" | tr -s ' \n' ' '
}

# says PAGE TEXT
says() {
    [[ $(words "$1") == *"$2"* ]] || { echo "no \"$2\" in: $(words "$1" | head -c 3000)" && false; }
}

lacks() {
    [[ $(words "$1") != *"$2"* ]]
}

# score NAME FILE: evaluate's, as the page rounds it.
score() {
    evaluate "$2" | awk -v name="$1" '$1 == name { printf "%.3f", $2 }'
}

@test "labelled rows give evaluate's scores, the matrix and both curves" {
    report --label-names literal,ironic "$METRICS/predictions.tsv" >page
    says page 'F1 0.680 '
    says page 'ROC AUC 0.848 '
    says page 'literal ironic literal 168 46 ironic 18 68'
    same "$(grep -c '<polyline' page)" 2
    same "$(grep -c '<script\|To review' page)" 0
    refuses 2 "two names" report --label-names ironic
}

@test "classes and several labels have evaluate's figures, under the user's names" {
    for file in "$METRICS"/{classes,labels}.tsv; do
        report "$file" >page
        says page "Macro F1 $(score f1_macro "$file")"
        for class in $(evaluate --classes "$file" | column class); do
            says page " $class 0."
        done
        lacks page ggressive
    done
    says <(report "$METRICS/classes.tsv") "$(evaluate --confusion "$METRICS/classes.tsv" | xargs | cut -c 7-)"
}

@test "a mistake shows its class or its label" {
    rows 'label|raw|prediction|probability|probability.NO|probability.OFP' \
        'NO|uno|OFP|0.6|0.4|0.6' 'OFP|dos|NO|0.9|0.9|0.1' 'NO|tres|NO|0.7|0.7|0.3' | report >page
    says page '90.0% label OFP verdict NO row 2 dos 60.0% label NO verdict OFP row 1 uno A verdict'
    says page 'NO 0.500 0.500 0.500 2 OFP 0.000 0.000 0.000 1'
    rows 'label.a|label.b|raw|prediction.a|probability.a|prediction.b|probability.b' \
        '1|0|uno|0|0.2|1|0.7' '|1|dos|1|0.9|1|0.8' | report >page
    says page 'first. 70.0% b row 1 uno Missed 1 of 1, most confident first. 20.0% a row 1 uno'
}

@test "the most confident mistakes come first" {
    same "$(posts 1000 0 | report --top 3 | shown)" "post 999 post 998 post 997"
    same "$(posts 1000 1 | report --top 3 | shown)" "post 0 post 1 post 2"
}

@test "rows without a label are a queue, worst first and then earliest, which says what it leaves out" {
    posts 2000 '' | report --top 3 >page
    same "$(shown page)" "post 999 post 999 post 998"
    same "$(grep -o '<bdi>id [0-9]*' page | tr -dc '0-9\n' | xargs)" "677 1677 354"
    grep -q '<title>Review queue' page
    says page 'the first 3 of 2,000 posts. Flagged posts left out: 997 '
    posts 2000 '' | report >page
    lacks page 'left out'
}

@test "the order is by severity, else probability, else score, else verdict" {
    rows 'raw|prediction|score|probability|severity' 'a|0|3|0.1|0.2' 'b|1.0|1|0.2|0.9' 'c|0|2|0.9|0.1' >input
    same "$(for last in 5 4 3 2; do cut -f "1-$last" input | report | shown; done)" $'b a c\nc b a\na c b\nb a c'
}

@test "a stream with some labels gets both" {
    same "$({ posts 1000 1 && posts 1000 '' | sed 1d; } | report --top 1 | shown)" "post 0 post 999"
}

@test "a row without a verdict is counted, comes last and is not scored" {
    rows 'label|raw|prediction|probability|note' '|roto|||error' '|uno|0|0|' '1||||error' '1|dos|1|0.9|' >input
    report input >page
    same "$(shown page)" 'uno roto'
    says page 'Labelled posts 1 and 1 not scored'
    says page 'In doubt 1 '
    says page 'row 1 unreadable: no verdict'
    same "$(cut -f 1-4 input | report | shown)" 'uno roto'
}

@test "spans are marked by category, in code points, the worst on top" {
    rows 'raw|prediction|severity|spans|reasons' \
        '😀 niño\ttonto, te mato|1|0.9|7-12:insult 14-21:threat|lf.x=+2 niño=+1' \
        'uno dos tres|1|0.8|0-12:profanity 4-7:threat|' \
        'corto|1|0.7|x 3-1:insult 9-20:insult 2-1e9:spam -1-2:insult|' >input
    same "$(report --language es input | shown)" \
        $'😀 niño\t[insulto: tonto], [amenaza: te mato] [grosería: uno ][amenaza: dos][grosería:  tres] co[spam: rto]'
    report input >page
    lacks page lf.x
}

@test "without spans, strong whole words are marked as typed, and never punctuation" {
    rows 'raw|a.prediction|a.reasons' \
        'eres Un p u t o, unas gracias =)|1|,=+4 p_u_t_o=+1.2 lf.x=+0.9 =)=-0.7 un=+0.5 eres=+0.01 (rest)=-0.3' \
        'hola amigo|0|amigo=+0.1' >input
    report --prefix a. input >page
    same "$(shown page)" "eres [t3 Un] [t3 p u t o], unas gracias =) hola amigo"
    lacks page lf.x
    report --prefix a. --weights input >page
    same "$(shown page)" "eres [t3 Un] [t3 p u t o], unas gracias [against =)] hola [t3 amigo]"
    says page 'lf.x +0.90 =) -0.70'
    lacks page '(rest)'
}

@test "totals for each author and day count the posts that are left out" {
    rows 'Autor|date|raw|prediction' 'Ana|2026-12-10T09:00:00Z|a|0' 'Toño|2026-12-02 10:00|b|1' \
        $'Ton\xcc\x83o|Thu Dec 10 10:02:11 +0000 2026|c|1' ' Ana |9/12/26, 8:00 p.m.|d|1' \
        'Ana|10 dic 2026|e|0' '|10:00:11|f|0' | report --top 1 >page
    says page 'posts Toño 2 2 Ana 1 3 Posts without an author: 1.'
    says page 'posts 2026-12-02 1 1 2026-12-10 1 2 9/12/26 1 1 10 dic 2026 0 1 Posts without a known day: 1.'
    says <(rows 'date|prediction' '46357|1' | report) 'Posts without a known day: 1.'
}

@test "authors past the limits are accounted for" {
    { rows 'author|prediction' && seq -f $'%.0f\t0' 250003 && rows '7|1'; } | report --top 1 >page
    says page 'flagged posts 7 1 2 1 0 1 '
    says page 'not listed: 249,600. Posts not counted, past the limit of names: 3.'
}

@test "the language is the option's, or else the locale's" {
    posts 3 '' >input
    title() { env -u LC_ALL -u LC_MESSAGES "$@" input | sed -n 's/<title>\(.*\)<.*/\1/p'; }
    same "$(title LANG=es_MX.UTF-8 report)" 'Cola de revisión'
    same "$(title LANG=es_MX.UTF-8 LC_ALL=C report)" 'Review queue'
    same "$(title LANG=es_MX.UTF-8 report --language en)" 'Review queue'
    same "$(title LANG=C report --language es)" 'Cola de revisión'
    for file in input "$METRICS"/{predictions,classes,labels}.tsv; do
        same "$(report --language es "$file" | words | tr -dc '{}')" ''
    done
}

@test "whatever the user wrote stays text" {
    local m='</p></title><img>{a}"&'
    local text='&lt;/p&gt;&lt;/title&gt;&lt;img&gt;{a}&quot;&amp;'
    rows 'feature|gain' "$m|0.5" >gains
    rows "id|author|date|label|raw|prediction|prediction.$m|probability.$m.$m|probability.$m.b|spans|reasons" \
        "$m|$m|$m||$m"$'\e\xff\xe2\x80\xae'"|1|$m|0.5|0.5|0-1:$m|$m=+1" "$m|$m|$m|0|$m|1|$m|0.5|0.5||$m=+1" |
        report --title "$m" --label-names "$m,$m" --infogain gains --weights >page
    same "$(grep -c '<img' page)" 0
    same "$(grep -c '</title>' page)" 1
    holds "$(grep -oF "$text" page | wc -l) > 20"
    grep -qF '���</p>' page
    same "$(grep -cE 'src=|href=|url\(|unsafe' page)" 0
}

@test "the page's size is bounded, however many the rows and however long" {
    { posts 20000 1 && posts 20000 0 | sed 1d && posts 20000 '' | sed 1d; } | report --top 20 >page
    holds "$(wc -c <page) < 80000"
    awk 'BEGIN { print "prediction\traw"; for (s = "ñ"; length(s) < 120000;) s = s s
                 for (i = 0; i < 900; i++) print "1\ta" s }' >long
    report long >page
    holds "$(wc -c <page) < 41e6"
    grep -q 'the first 399 of 900 posts' page
    grep -q 'only its start is here.*ññ…</p>' page
    same "$(grep -c ' data-row=' page)" 0
}

@test "--infogain charts the first twenty features" {
    infogain "$METRICS/features.tsv" >gains
    posts 0 '' | report --infogain gains >page
    same "$(grep -c '<progress' page)" 20
    grep -q 'lf.spread4<td><progress value="0.616"></progress><td>0.5607' page
}

@test "bad input gives no page, and the line of the fault" {
    posts 10 1 >input
    refuses 1 "what infogain wrote" report --infogain input input
    refuses 1 "through svmpredict" report <(echo text)
    refuses 1 ':2: prediction "sí" is not 1 or 0' report <(rows prediction sí)
    refuses 1 ':5: label "tal vez"' report <(rows 'label|prediction' '|1' '1|1' '|0' 'tal vez|0')
    refuses 1 "because umustats failed" report <(cat input && printf '\\!umustats')
    same "$(cat refused.out)" ""
}
