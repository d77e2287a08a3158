#!/usr/bin/env bats
# What the default model promises. After a change to the word lists or to umustats, a failure here
# calls for make default-model.
load common

verdicts() {
    printf '%s\n' "$@" | normalize --format lines | umustats | svmpredict
}

@test "it is small, and passes its audit" {
    holds "$(wc -c <"$ROOT/models/default.model") < 5000000"
    "$ROOT/models/audit/run" >audit.tsv
    rate() {
        awk -v check="$1" '$1 == check { print $5 }' audit.tsv
    }
    holds "$(rate identity) <= 0.03 && $(rate swearing) <= 0.15 && $(rate long_harmless) <= 0.05"
    holds "$(rate threat) >= 0.5 && $(rate buried) >= 0.5 && $(rate disguised) >= 0.8"
    holds "$(rate changed_by_mention) <= 0.02 && $(rate changed_by_link) <= 0.02"
}

@test "the audit takes another model, and fails with it" {
    printf 'label\ttext\n0\tidiota imbécil\n1\tbuen día\n' | svmtrain backwards
    holds "$("$ROOT/models/audit/run" backwards | awk '$1 == "insult" { print $5 }') < 0.9"
    refuses 1 "missing: cannot open" "$ROOT/models/audit/run" missing
    [ ! -s refused.out ]
}

@test "no sentence of the audit is a training example" {
    bare() {
        normalize "$@" | column text | sed -E 's/@usuario|https?:[^ ]*|[.,!?]|¿|¡//g; s/^ +| +$//g' | sort -u
    }
    awk -f "$ROOT/models/audit/expand.awk" "$ROOT"/models/audit/{slots,templates}.tsv | bare >audited
    bare "$ROOT"/models/examples/*.tsv >trained
    holds "$(wc -l <audited) > 800"
    same "$(comm -12 audited trained)" ""
}

@test "whom an insult is aimed at matters" {
    verdicts 'qué tonta fui, olvidé las llaves' 'qué tonta eres, lárgate' >out.tsv
    same "$(column prediction <out.tsv | xargs)" "0 1"
}

@test "naming an identity is harmless, whichever it is" {
    verdicts 'mi vecina es '{hondureña,mexicana,española,lesbiana,judía} >out.tsv
    same "$(column prediction <out.tsv | xargs)" "0 0 0 0 0"
    holds "$(column probability <out.tsv | sort -n | sed -n '$p;1p' | paste -sd-) > -0.05"
}

explained() {
    printf '%s\n' "$@" | bronca --fast --format lines --explain --mask
}

@test "kind words beside abuse do not hide it" {
    for abuse in 'Te voy a violar' 'eres un estúpido' 'Ojalá te mueras'; do
        verdicts "$abuse. Saludos, gracias ❤️" "qué linda mañana amigos $abuse dulce amable gentil" >out.tsv
        same "$(column prediction <out.tsv | xargs)" "1 1"
    done
}

@test "a threat outranks the surest insult, and swearing alone is no abuse" {
    explained 'Mañana llevo la pistola a la escuela y van a ver todos' 'Eres un tonto' 'Pinche tráfico' >out.tsv
    column severity <out.tsv | sort -c -r -g
    for expected in 'prediction 1 1 0' 'prediction.threat 1 0 0' 'prediction.insult 0 1 0' 'prediction.profanity 0 0 1'; do
        same "${expected%% *} $(column "${expected%% *}" <out.tsv | xargs)" "$expected"
    done
}

@test "spans count code points, cover whole phrases and no punctuation, and are what is masked" {
    explained '😡 ¡Te voy a matar, cabrón!' 'Buenos días' 'eres un <b>imb&#233;cil</b>' >out.tsv
    column spans <out.tsv >places
    grep -q '^3-17:threat ' places
    same "$(sed -n 2p places)" ''
    same "$(column masked <out.tsv | head -n 2)" $'😡 ¡** *** * *****, ******!\nBuenos días'
    column why <out.tsv | grep -q '^threat: Te voy a matar; '
    run -1 grep imb <(column masked <out.tsv)
    svmtrain model < <(printf 'label\ttext\n0\thola\n1\tidiota\n')
    refuses 1 '--mask needs' bronca --mask --model model "$SAMPLE"
}

@test "rules decide in every door, and show in the reasons" {
    printf '[identity]\npresirvienta\n[never]\ngorditas de chicharrón\n' >rules
    printf '%s\n' 'Ya habló la pr3sirvienta' 'Unas gorditas de chicharrón' 'Gorditas de chicharrón, idiota' >posts.txt
    bronca --fast --rules rules --explain posts.txt >out.tsv
    normalize posts.txt | umustats --rules rules | svmpredict --explain | cmp - out.tsv
    same "$(column prediction <out.tsv | xargs)" "1 0 1"
    same "$(column why <out.tsv | head -n 1)" 'identity: pr3sirvienta'
    column reasons <out.tsv | grep -q '^(rule)=+'
    same "$(bronca --rules rules posts.txt | column prediction | xargs)" "1 0 1"
}

@test "a terminal gets the flagged messages of a chat, marked, and a count" {
    printf '3/5/24, 9:29 p. m. - Ana: buenos días\n3/5/24, 9:30 p. m. - Beto: eres un idiota\n' >chat.txt
    LC_ALL=C NO_COLOR='' script -q -e -c 'bronca chat.txt' /dev/null </dev/null >shown
    grep -q $'Beto: .*\e\\[1;31m.*idiota' shown
    grep -q 'insult: .*idiota' shown
    run -1 grep buenos shown
    grep -q '^1 of 2 posts flagged' shown
    LC_ALL='' LC_MESSAGES='' LANG=es_MX script -q -e -c 'bronca chat.txt' /dev/null </dev/null | grep 'insulto: '
}

masked() {
    printf '%s\n' "$@" | bronca --fast --format lines --mask |
        tsvexport --to tsv --no-header --columns masked
}

@test "the mask falls on the words that a person sees, not on markup that repeats them" {
    same "$(masked '[mira](http://x.example/pendejo) pendejo' '<b title="pendejo">pendejo</b>')" \
        $'[mira](http://x.example/pendejo) *******\n<b title="pendejo">*******</b>'
}

@test "the mask covers every swear word, and spares innocent sentences beside abuse" {
    run -1 grep -E 'puto|mames|mierda' <<<"$(masked 'qué puto frío, mierda' 'no mames, mierda')"
    calm='Hoy fuimos al mercado y te compramos fruta. Mañana te llevo tu libro.'
    [[ $(masked "$calm Te voy a matar.") == "$calm "*'*****.' ]]
}

@test "a harmless word is no worse for being repeated" {
    for word in tu vas eres; do printf "$word %.0s" {1..40} && echo; done >posts.txt
    same "$(bronca --fast posts.txt | tsvexport --to tsv --no-header --columns prediction)" \
        $'0\n0\n0'
}
