#!/usr/bin/env bats
# The review queue in Chromium. Each test starts one browser, which is most of its time.
load common

export LC_ALL=C.UTF-8

browse() {
    "$ROOT/tests/cli/report_browser.py" "$@"
}

# verdicts COLUMN STREAM: of the posts that the moderator marks.
verdicts() {
    awk 'NR == 1 || $1 ~ /^(4|6|11|17)$/' "$2" | column "$1" | xargs
}

@test "a moderator filters, corrects three verdicts, reloads and saves, and --base learns them" {
    normalize "$ROOT/tests/data/chat.txt" | umustats | tee chat | svmpredict --explain >before
    report --language es before >page.html
    browse page.html >seen <<'STEPS'
        show #matches
        choose author Beto 4B
        choose verdict Señalados
        search PENDÉJO ramiro
        show #queue .text
        show #queue .tag
        press x
        click [type=reset]
        search tamales
        press x
        click [type=reset]
        resize 360
        click summary
        search plomero
        click [name=wrong]
        click .answers .t0
        click [type=reset]
        search junta jueves
        press c
        reload
        show #bar output
        choose review Errores
        show #matches
        save correcciones.csv
STEPS
    same "$(cat seen)" $'26\nEres un pendejo, Ramiro, siempre es lo mismo contigo\ninsulto | grosería\n4 | 3\n3'
    normalize correcciones.csv | umustats | svmtrain --base default my.model
    svmpredict my.model <chat >after
    same "$(verdicts prediction before)" '1 0 0 0'
    same "$(verdicts prediction after)" '0 1 0 1'
    same "$(verdicts prediction.insult after | cut -c 1)" 0
    same "$(verdicts prediction.threat after | cut -c 1-3)" '0 1'
}

@test "texts are saved intact and inert, with the categories that were picked" {
    {
        printf 'id\traw\tprediction\tprediction.threat\tprediction.profanity\tseverity\n'
        printf '%s\t%s\t1\t1\t1\t0.9\n' =1 '=1+1' 2 '@ana "dijo", 100%;=A1\n+b\r\nc\\n\td ' \
            3 "'-ya con apóstrofo" 4 '</template><img src=x onerror=alert(1)><script>alert(1)</script>' \
            5 $'\xe2\x80\xaeñ 😀 \x01 %22 &amp;' 6 "$(seq -s ' ' 900)"
        seq -f $'%.0f\trelleno\t0\t0\t0\t0' 7 300
    } >input
    report input >page.html
    browse page.html >seen <<'STEPS'
        press jxxxk3jc3j4jckz
        click [name=unfold]
        click #more
        click #more
        show #more, #queue img, #queue > :last-child .about
        save corrections.csv
        click #forget
        accept
        reload
        show #reviewed
STEPS
    same "$(cat seen)" $'not flagged\nid 300\n0'
    normalize corrections.csv >saved
    same "$(column raw <saved)" "$(head -n 7 input | column raw)"
    same "$(tsvexport --to csv --columns id,label,label.threat,label.profanity saved | xargs)" \
        "id,label,label.threat,label.profanity '=1,0,0, 2,0,0, 3,1,1, 4,1,, 5,1,0, 6,1,,0"
    same "$(grep -cE '(^|[,;])"?[=+@-]' corrections.csv)" 0
}

@test "a wrong class is saved once the right one is picked" {
    printf '%s\n' 'raw|prediction|probability|probability.NO|probability.a,b|probability.=c' \
        'uno|NO|0.9|0.9|0|0.1' 'dos|NO|0.8|0.8|0.1|0.1' 'tres|a,b|0.7|0.3|0.7|0' 'otro|NO|0.6|0.6|0.4|0' |
        tr '|' '\t' | report >page.html
    browse page.html >seen <<'STEPS'
        press jx3jxjcx2
        show #bar output
        choose category a,b
        show #queue .text
        save corrections.csv
STEPS
    same "$(cat seen)" $'4 | 2 | 1\ntres'
    same "$(normalize corrections.csv | cut -f 2,3 | xargs)" 'label raw =c uno a,b tres a,b otro'
}
