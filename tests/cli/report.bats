#!/usr/bin/env bats
load common

# posts COUNT LABEL: probabilities in scrambled order, and "post N" at N in 1000.
posts() {
    LC_ALL=C awk -v count="$1" -v label="$2" 'BEGIN {
        print "id\tlabel\traw\tprediction\tprobability"
        for (i = 0; i < count; i++) {
            n = i * 387 % 1000
            print i "\t" label "\tpost " n "\t" (n >= 500) "\t" n / 1000
        } }'
}

shown() {
    sed -n 's/.*lang="es">\([^<]*\)<.*/\1/p' "$@" | xargs
}

@test "labelled rows give evaluate's scores, the matrix and both curves" {
    report "$ROOT/tests/data/metrics/predictions.tsv" >page
    grep -q 'F1, aggressive class<dd><b>0.680<' page
    grep -q '>68<small>caught.*>18<small>missed.*>46<small>false alarms.*>168<' page
    same "$(grep -c '<polyline' page)" 2
    same "$(grep -c 'To review' page)" 0
}

@test "the most confident mistakes come first" {
    same "$(posts 1000 0 | report --top 3 | shown)" "post 999 post 998 post 997"
    same "$(posts 1000 1 | report --top 3 | shown)" "post 0 post 1 post 2"
}

@test "rows without a label are a queue: most aggressive first, then earliest" {
    posts 2000 '' | report --top 3 >page
    same "$(shown page)" "post 999 post 999 post 998"
    same "$(grep -o 'id <bdi>[0-9]*' page | tr -dc '0-9\n' | xargs)" "677 1677 354"
    grep -q '<title>Review queue' page
    grep -q '3 of 2,000' page
}

@test "a stream with some labels gets both" {
    same "$({ posts 1000 1 && posts 1000 '' | sed 1d; } | report --top 1 | shown)" "post 0 post 999"
}

@test "reasons are listed, and strong whole words marked as typed" {
    printf '%s\t%s\t%s\n' raw a.prediction a.reasons 'eres Un p u t o, unas gracias =)' 1 \
        'p_u_t_o=+1.2 lf.x=+0.9 =)=-0.7 un=+0.5 eres=+0.01 (rest)=-0.3' | report --prefix a. >page
    sed 's/<mark class="\([a-z]*\)">/[\1 /g; s,</mark>,],g' page >marked
    same "$(shown marked)" "eres [hot Un] [hot p u t o], unas gracias [cool =)]"
    grep -q 'lf.x</bdi> <b class="hot">+0.90' page
    same "$(grep -c '(rest)' page)" 0
}

@test "whatever the user wrote stays text" {
    local markup='</p></title><script>x</script>"&'
    printf 'feature\tgain\n%s\t0.5\n' "$markup" >gains
    printf '%s\t%s\t%s\t%s\t%s\n' id raw note prediction reasons \
        "$markup" "$markup"$'\e\xff\xe2\x80\xae' "$markup" 1 "$markup=+1" \
        | report --title "$markup" --infogain gains >page
    same "$(grep -c '<script' page)" 0
    same "$(sed 's/<[^>]*>//g' page | grep -oF '&lt;script&gt;x&lt;/script&gt;&quot;&amp;' | wc -l)" 7
    grep -qF '���</p>' page
    same "$(grep -cE 'src=|href=|url\(' page)" 0
}

@test "the page does not grow with the rows or their length" {
    { posts 20000 1 && posts 20000 0 | sed 1d && posts 20000 '' | sed 1d; } | report >page
    holds "$(wc -c <page) < 80000"
    { printf 'prediction\traw\n1\ta' && printf 'ñ%.0s' {1..9000} && echo; } | report >page
    holds "$(wc -c <page) < 9000"
    grep -q 'ññ…</p>' page
}

@test "--infogain charts the first twenty features" {
    infogain "$ROOT/tests/data/metrics/features.tsv" >gains
    posts 0 '' | report --infogain gains >page
    same "$(grep -c '<div style="width' page)" 20
    grep -q 'lf.spread4<td><div style="width:61.6%"></div><td>0.5607' page
}

@test "bad input gives no page" {
    posts 10 1 >input
    refuses 1 "what infogain wrote" report --infogain input input
    refuses 1 "through svmpredict" report <(echo text)
    refuses 1 "because umustats failed" report <(cat input && printf '\\!umustats')
    same "$(cat refused.out)" ""
}
