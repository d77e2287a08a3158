#!/usr/bin/env bats
# Live feeds, bad records, limits and failures.
load common

repeat() {
    awk -v piece="$1" -v count="$2" 'BEGIN { while (count-- > 0) printf "%s", piece }'
}

megabytes() {
    head -c "$1M" /dev/zero | tr '\0' a
}

# The sanitizers reserve more address space than any limit allows.
limited() {
    [ -n "${SANITIZED:-}" ] || ulimit -v 150000
    "$@"
}

start_feed() {
    mkfifo in out
    normalize "$@" <in >out 3>&- &
    feed=$!
    exec 5>in 6<out
}

# answers SENT ROW...
answers() {
    printf %b "$1" >&5
    for expected in "${@:2}"; do
        IFS= read -r -t 20 row <&6
        same "${row//$'\t'/|}" "$expected"
    done
}

end_feed() {
    exec 5>&-
    wait "$feed"
}

@test "a live feed of texts is answered line by line" {
    start_feed
    answers '"Hola, tú\n' 'id|raw|text' '1|"Hola, tú|"hola, tú'
    answers '\n' '2||'
    answers 'sí,claro\n' '3|sí,claro|sí,claro'
    end_feed
}

@test "so is a live table, and a live Twitch log" {
    start_feed
    answers 'id\ttext\n1\tdizque\n' 'id|raw|text' '1|dizque|dizque'
    end_feed
    rm in out
    start_feed
    answers '[10:00:00] ana: hola\n' 'id|raw|text|author|date' '1|hola|hola|ana|10:00:00'
    end_feed
}

# Writes a line at a time, with a pause after each.
haltingly() {
    while IFS= read -r line; do
        printf '%s\n' "$line"
        sleep "$1"
    done
}

@test "the same bytes give the same rows, however they arrive" {
    local inputs=('text\n"hola\namigo"\nadios\n' 'id\ttext\n1\t"a\nb"\n' 'Informe,\nid,text\n1,a\n'
        'n,dicho\n1,a\n' '\n{"text":"a"}\n' 'uno,texto\n1,a\n' 'text,label\na,NO\nb,OFP\n'
        '{"text":"a\n{"text":"b","x":1}\n')
    for i in "${!inputs[@]}"; do
        printf %b "${inputs[i]}" >"$i"
        (haltingly 0.25 <"$i" | normalize --rejects /dev/null || echo failed) >"$i.slow" 3>&- &
        (normalize --rejects /dev/null <"$i" || echo failed) >"$i.fast"
    done
    printf 'id,text\n1,"a\nb"\n' | haltingly 1.2 | normalize --rejects /dev/null | column raw >texts
    wait
    same "$(cat texts)" 'a\nb'
    for i in "${!inputs[@]}"; do
        cmp "$i.slow" "$i.fast"
    done
}

@test "a header that arrives after its title is not taken for a tweet" {
    start_feed
    answers 'Informe de marzo\n' 'id|raw|text' '1|Informe de marzo|informe de marzo'
    answers 'id,text\n'
    end_feed || status=$?
    same "$status" 1
}

@test "a live gzip feed is answered before it ends" {
    start_feed
    echo hola | gzip >&5
    answers '' 'id|raw|text' '1|hola|hola'
    end_feed
}

@test "with --rejects, each bad JSON line is answered and kept" {
    start_feed --format jsonl --rejects bad
    answers 'basura\n' 'id|raw|text|note' '|||error'
    answers '{"id":"a","text":"cor\n' 'a|||error'
    answers '{"id":"b","text":"\xff"}\n' 'b|||error'
    answers '{"id":"c","texto":"Bien"}\n' 'c|Bien|bien|'
    same "$(cut -f2,4 bad)" $'line\trecord\n1\tbasura\n2\t{"id":"a","text":"cor\n3\t{"id":"b","text":"\xff"}'
    end_feed
}

@test "with --rejects, a line without a post is answered too" {
    start_feed --format jsonl --columns id,text --rejects bad
    answers '\n' 'id|raw|text|note' '|||error'
    answers '[]\n' '|||error'
    answers '{"meta":{"result_count":0}}\n' '|||error'
    answers '{"id":1,"text":"a"}\n' '1|a|a|'
    end_feed
    rm in out
    start_feed --format tsv --columns id,text --rejects bad
    answers '\n' 'id|raw|text|note' '|||error'
    answers '2\ta\tb\n3\tc\n' '2|||error' '3|c|c|'
    end_feed
}

@test "no record is given an id that may be another's" {
    printf '{"id":2,"text":"a"}\nbasura\n{"text":"b"}\n{"id":3,"text":"c"}\n' >in
    same "$(normalize --rejects bad in | column id | paste -sd,)" 2,,,3
    same "$(printf 'a\n\xff\n' | normalize --rejects bad | column id | paste -sd,)" 1,2
}

@test "--rejects adds to its own file and spares any other" {
    printf 'a\n\xff\n' >in
    normalize --rejects bad in 2>&1 | grep -F '1 of 2 records set aside in bad'
    normalize --rejects bad in
    same "$(wc -l <bad)" 3
    refuses 1 'holds something else' normalize --rejects in in
    printf 'a\n\xff\n' | cmp - in
}

@test "a record past the limit is refused without being read to its end" {
    refuses 1 'stdin:1: a record of over 16 MiB' limited normalize < <(tr '\0' a </dev/zero)
}

@test "a record past the limit is set aside whole" {
    { echo uno && megabytes 17 && printf '\ndos\n\xff\n'; } >in
    same "$(limited normalize --rejects bad in | cut -f2,4 | tr '\t\n' '|/')" \
        'raw|note/uno|/|error/dos|/|error/'
    same "$(cut -f2 bad | paste -sd,)" line,2,4
    same "$(sed -n 2p bad | cut -f4 | wc -c)" $((17 * 1024 * 1024 + 1))
}

@test "too many columns, levels or values are refused" {
    { printf text && repeat '\tx' 70000 && echo; } >in
    refuses 1 'over 65536 columns' limited normalize in
    { printf '{"text":"a","x":' && repeat [ 100000 && echo; } >in
    refuses 1 'nested over 64 deep' limited normalize in
    { printf '{"text":"a","x":[' && repeat 0, 1100000 && echo '0]}'; } >in
    refuses 1 'a million values' limited normalize in
    refuses 1 'too many JSON values' limited normalize --format jsonl in
    { printf '{"text":"a","' && repeat k 2000 && echo '":1}'; } >in
    refuses 1 'over 1024 bytes' limited normalize in
}

@test "a huge tweet, a huge word and a flood of marks are just rows" {
    { repeat 'ja ' 350000 && echo && repeat a 100000 && echo; } >in
    { printf q && repeat $'\xcc\x81\xcc\xa3' 250000 && printf '\nhola\n'; } >>in
    same "$(limited normalize in | column text | LC_ALL=C awk '{ print length }' | paste -sd,)" \
        1049999,100000,61,4
}

@test "a full disk is an error, and a closed pipe is quiet" {
    refuses 1 'free some space' bash -c 'echo hola | normalize >/dev/full'
    refuses 1 'free some space' normalize --rejects /dev/full "$SAMPLE"
    run bash -c 'yes hola | normalize | head -1'
    same "$output" $'id\traw\ttext'
}

@test "a file is never appended to itself" {
    normalize "$SAMPLE" | tee copy.tsv >in.tsv
    refuses 1 'in.tsv: this file is also the output' bash -c 'normalize in.tsv >>in.tsv'
    refuses 1 'stdin: this file is also the output' bash -c 'tsvexport --to tsv <in.tsv >>in.tsv'
    cmp in.tsv copy.tsv
}

@test "a stream's line past the limit is refused without being read to its end" {
    [ -n "${SANITIZED:-}" ] || ulimit -v 700000
    refuses 1 'stdin:2: a line of over 256 MiB' tsvexport --to csv < <(echo text && cat /dev/zero)
}

@test "a failure reaches a second normalize" {
    run bash -c "printf 'hola\n\xff\n' | normalize | normalize"
    same "$status" 1
    [[ $output == *'because normalize failed'* ]]
}
