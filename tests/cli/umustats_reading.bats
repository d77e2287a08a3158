#!/usr/bin/env bats
# How umustats reads what is marked up, disguised, private or long.
# shellcheck disable=SC2016 # markdown's backticks
load common
load analysis

@test "markup leaves the evidence of the bare text, and normalize's text too" {
    local marked=('<p>eres un <b>imb&#233;cil</b></p>' 'eres<br>un imb&amp;eacute;cil'
        "b'eres un imb\\xc3\\xa9cil'" 'eres\nun imb\u00e9cil' 'eres un imb<U+00E9>cil'
        'eres un imbÃ©cil' 'eres un im||bécil||' '> **eres** un `imbécil`' $'eres un imbe\xcc\x81cil'
        'eres un [imbécil](https://example.org)')
    for text in "${marked[@]}"; do
        same "$(evidence "$text")" "$(evidence 'eres un imbécil')"
    done
    same "$(printf '%s\n' "${marked[@]}" | normalize --format lines | column text | uniq)" \
        'eres un imbécil'
}

@test "tok.raw holds slices of raw" {
    same "$(cells tok.raw '<i>un</i> imb&#233;cil pen<b class="x">dejo</b> <:a:123456789012345678>')" \
        'un imb&#233;cil pen<b_class="x">dejo <:a:123456789012345678>'
    same "$(cells tok.tag 'hola <:risa:123456789012345678> <@123456789012345678>')" 'INTJ EMOJI MENTION'
}

@test "a shortcode is an emote, unless it would hide an insult" {
    same "$(cells tok.tag 'hola :risa: :cara_feliz::ojo:' 'un :p3ndejo:' 'ojo:mesa:hoy')" \
        'INTJ EMOJI EMOJI|DET PUNCT NOUN PUNCT|NOUN PUNCT NOUN PUNCT ADV'
}

@test "composed and decomposed texts give the same evidence" {
    local decompose=$'s/á/a\xcc\x81/g; s/é/e\xcc\x81/g; s/í/i\xcc\x81/g; s/ó/o\xcc\x81/g'
    decompose+=$'; s/ú/u\xcc\x81/g; s/ñ/n\xcc\x83/g; s/ü/u\xcc\x88/g'
    cut -f2 "$ROOT/tests/data/features.tsv" | cat - "$ROOT/pipelines/sample-tweets.txt" >composed
    sed "$decompose" composed >decomposed
    holds "$(wc -c <decomposed) > $(wc -c <composed) + 100"
    cmp <(umustats <composed | cut -f2- | sed 's/\t[^\t]*$//') \
        <(umustats <decomposed | cut -f2- | sed 's/\t[^\t]*$//')
}

@test "long numbers, codes and addresses are read as classes" {
    local private=(5512345678 '55 1234 5678' '55-1234-5678' '4152 3131 2345 6789' '55 . 12 . 34 . 56')
    same "$(cells tok.word "${private[@]}" | tr '|' '\n' | uniq)" '<number>'
    same "$(cells tok.word 'al (55) 1234-5678 ya' GOMC850101HDF tel5512345678)" \
        'al ( <number> ya|<code>|<code>'
    same "$(cells tok.lemma ana@correo.es josé.p+x@ejemplo.com.mx ana_1@ejemplo.io)" \
        '<link>|<link>|<link>'
    same "$(cells tok.word 'de 10 a 20 en 2020. 1500 más' 'm@ldito.eres')" \
        'de 10 a 20 en 2020 . 1500 más|maldito . eres'
    same "$(cells lf.grammar.date.day_first 16/09/2020)" 1
}

@test "words run together, broken up, or with a letter astray are undone" {
    same "$(cells tok.word vetealamierda '#eresunidiota' pincheidiota tevoyamatar ojalátemueras)" \
        'vete a la mierda|eres un idiota|pinche idiota|te voy a matar|ojalá te mueras'
    same "$(cells tok.word pinchep3nd3jo la@mierda '#faltan10dias')" \
        'pinche pendejo|la@mierda|faltan10dias'
    same "$(cells tok.raw '#eresunidiota' 'un pen dejo')" '#eres un idiota|un pen_dejo'
    same "$(cells tok.word pendjeo epndejo 'pen de jo' 'estú pido' idota mujeers)" \
        'pendejo|pendejo|pendejo|estúpido|idiota|mujeres'
}

@test "names and valid words are not repaired" {
    local text
    for text in 'anden con cuidado' 'las noticias' 'con Jeff Bezos' 'de Johnny Depp' 'mi phone' \
        'teen' 'ee uu' 'fue Mari con él' 'en Juriquilla' panini '#meencanta' 'de Villalobos' 'moon'; do
        text=${text#\#}
        same "$(cells tok.word "$text")" "${text,,}"
    done
    same "$(cells tok.lemma ehhh ahhhh jejeje 'el anden' morenaa)" 'eh|ah|jaja|el andén|moreno'
}

@test "inclusive endings are of either gender" {
    same "$(analyses 4,6 'amig@s, todxs, chiques')" 'amigo/common|,/|todo/common|,/|chico/common'
    same "$(cells lf.topics.inclusive amig@s vecinxs amigas relax)" '100|100|0|0'
    same "$(cells tok.word 'put@')" puta
}

@test "orders to come and go are told from seeing and salt" {
    same "$(cells tok.lemma 'Ven aquí' 'ven la tele' 've a dormir' 'sal de ahí' 'sal y limón')" \
        'venir aquí|ver el tele|ir a dormir|salir de ahí|sal y limón'
}

@test "verb groups have their own time and mood" {
    same "$(cells lf.morphology.time.past 'He comido' 'he de ir')" '50|0'
    same "$(cells lf.morphology.time.present 'He comido' 'he de ir')" '0|33.33'
    same "$(cells lf.grammar.periphrasis.near_future 'Ayer fui a comer' 'hoy voy a comer')" '0|25'
    same "$(cells lf.grammar.verb.negative_command 'Espero que no te enfermes' 'ojalá no vengas' \
        'ya no te enfermes')" '0|0|25'
}

@test "abbreviations end no sentence" {
    same "$(cells lf.sentence.count 'El Dr. Pérez llegó.' 'EE. UU. anunció algo' 'con J. Ruiz' \
        'a las 3 p. m. en punto' 'Vive en EE. UU. Luego vuelve.' 'Llegó. Pérez no')" '1|1|1|1|2|2'
}

@test "sending someone off has a target" {
    same "$(cells lf.feelings.target.you 'Te voy a mandar a la verga')" 1
    same "$(cells lf.feelings.target.third 'lo voy a mandar al diablo')" 1
}

@test "a very long post keeps its gravest stretches, and its features count all of it" {
    local calm
    calm=$(repeated 12000 'Hoy comí muy bien. ')
    stream "${calm}Te voy a <b>matar</b>. $calm${calm}Eres un idiota" | umustats >out
    same "$(column lf.sentence.words <out) $(column lf.feelings.target.you <out)" '144007 1'
    holds "$(column tok.word <out | wc -w) <= 65536"
    column tok.role <out | grep -q 'threat threat threat threat.* insult.you$'
}

@test "rules flag their phrases through inflection and disguise" {
    printf '%s\r\n' $'\xef\xbb\xbf# Ours' '[Insulto]' Presirvienta '' '[threat]' $'te\xc2\xa0cae\tel camion' \
        'anti-todo' >rules
    same "$(stream 'hola' 'anti-todo' 'ya, PRESIRVIENTAS' 'una pr3sirbienta' '<b>é</b> presirvineta' \
        'p r e s i r v i e n t a' 'te caerá el camión, presirvienta' |
        umustats --rules rules | column tok.rules | paste -sd'|')" \
        '|0-9:threat|4-17:insult|4-16:insult|9-21:insult|0-23:insult|0-18:threat 20-32:insult'
}

@test "phrases that never count leave no trace, and their neighbours still count" {
    printf '%s\n' '[never]' 'gorditas de chicharrón' perra '[insult]' chicharrón >rules
    same "$(evidence 'vendo gordita de chicharron hoy' --rules rules)" "$(evidence 'vendo hoy')"
    same "$(evidence 'Gorditas de chicharrón eres un idiota' --rules rules)" \
        "$(evidence 'eres un idiota')"
    same "$(evidence 'hijo de perra' --rules rules)" "$(evidence 'hijo de perra')"
    same "$(stream 'gorditas de chicharrón' 'chicharrón' | umustats --rules rules |
        column tok.rules | paste -sd'|')" '|0-10:insult'
}

@test "malformed rules are refused with their line" {
    refuses 1 nowhere umustats --rules nowhere --list
    echo tonto >rules
    refuses 1 'rules:1: a phrase before any section' umustats --rules rules --list
    for line in '[nevr]' '#FueraTodos' 'uno,dos' '- tonto' '"tonto"' $'est\xfapido'; do
        printf '%s\n' '[insult]' "$line" >rules
        refuses 1 'rules:2: ' umustats --rules rules --list
    done
}
