#!/usr/bin/env bats
# shellcheck disable=SC2016 # awk programs
load common
load analysis

DATA=$ROOT/tests/data

# firing: the features that are not 0 in some row.
firing() {
    awk -F'\t' 'NR == 1 { split($0, names); next }
        { for (i = 1; i <= NF; i++) if (names[i] ~ /^lf\./ && $i != 0) print names[i] }' | sort -u
}

offences() {
    umustats --select 'feelings.insult*,*.offence,*.swear*,*.hostile,*.target,*.family_*' \
        --select 'errors.disguise,errors.rude_*,feelings.violence*' | firing
}

# Every feature is a number, and the tok.* cells of a row have as many entries each.
well_formed() {
    awk -F'\t' 'NR == 1 { width = split($0, names); next }
        NF != width { exit 1 }
        { entries = split($NF, ignored, / /)
          for (i = 1; i <= NF; i++)
            if (names[i] ~ /^lf\./ ? $i !~ /^-?[0-9]+(\.[0-9]+)?$/ \
                : names[i] ~ /^tok\./ && split($i, ignored, / /) != entries) exit 1 }
        END { if (NR < 2) exit 1 }'
}

# list NAME LINE...
list() {
    mkdir -p "mine/${1%/*}"
    printf '%b\n' "${@:2}" >"mine/$1.txt"
}

@test "the table of examples names exactly the listed features, which are the columns" {
    umustats --list >listed
    same "$(head -1 listed)" $'name\tcategory\tunit\tdefinition'
    same "$(awk -F'\t' 'NR > 1 && (index($1, "lf." $2 ".") != 1 || $3 == "" || $4 == "")' listed)" ''
    diff <(column name <listed | sort) <(column feature <"$DATA/features.tsv" | sort)
    diff <(column name <listed) <(stream | umustats | tr '\t' '\n' | grep '^lf\.')
    holds "$(wc -l <listed) > 400"
}

@test "every feature fires on its example" {
    umustats <"$DATA/features.tsv" >out
    well_formed <out
    same "$(awk -F'\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        !($1 in at) || $at[$1] == 0 { print $1 ": " $2 }' out)" ''
}

@test "each word in the table of roles has its role" {
    umustats <"$DATA/roles.tsv" >out
    same "$(awk -F'\t' 'NR > 1 { found = ""; split($(NF - 1), roles, " ")
        for (i = split($(NF - 4), words, " "); i > 0; i--) if (words[i] == $2) found = roles[i]
        if (found != $1) print $3 ": " found }' out)" ''
}

@test "targets are counted apart" {
    local texts=('qué pendeja estoy' 'pinche frío' 'eres un pendejo')
    same "$(cells lf.feelings.target.self "${texts[@]}")" '1|0|0'
    same "$(cells lf.feelings.target.thing "${texts[@]}")" '0|1|0'
    same "$(cells lf.feelings.target.you "${texts[@]}")" '0|0|1'
}

@test "neutral texts, codes, links and words with n for ñ give no offence" {
    same "$(stream 'Mañana vamos al mercado con mi abuela.' 'un cono de helado' 'feliz AÑO' \
        'vendo computadora, folio X9PUT4Z, https://example.org/put0' 'nos vemos a la 1pm' \
        'la disputa del diputado' 'vota por el PT' '@put0 hola' 'travel a Oaxaca' \
        'rpta: srs, grrr' | offences)" ''
    stream estupido | offences | grep -qx lf.feelings.insult
}

@test "identity words are in no rude list" {
    cat "$ROOT"/lexicons/topics/{identity,demonym}*.txt | grep -v '[#|]' | grep . |
        sed 's/=//g; s,/[a-z]*,,g' >words
    holds "$(wc -l <words) > 500"
    same "$({ echo raw; cat words; } | umustats --matches --select 'feelings.insult*' \
        --select feelings.offence,feelings.swear,feelings.hostile | tail -n +2)" ''
    same "$(stream 'mi vecina es '{hondureña,mexicana,española,lesbiana,judía} | offences)" ''
}

@test "disguises are undone and counted" {
    local texts=('i d i o t a' i.d.i.o.t.a 1d10t4 idiooootaaa 'id*ota' idta $'idi\xe2\x80\x8bota'
        ｉｄｉｏｔａ $'\xd1\x96diota')
    same "$(cells tok.word "${texts[@]}" | tr '|' '\n' | uniq)" idiota
    same "$(cells lf.errors.disguise "${texts[@]}" | tr '|' '\n' | uniq)" 100
    same "$(cells lf.feelings.insult "${texts[@]}" | tr '|' '\n' | uniq)" 100
    same "$(cells tok.raw 'eres un p u t o')" 'eres un p_u_t_o'
    same "$(cells lf.errors.disguise idiota)" 0
}

@test "invisible, wide and decomposed letters match; other scripts and emoji stay whole" {
    same "$(cells tok.word $'imb\xe2\x80\x8bécil' ｉｍｂéｃｉｌ $'imbe\xcc\x81cil' привет 👩‍🚀)" \
        'imbécil|imbécil|imbécil|привет|👩‍🚀'
}

@test "emoji are no words and no misspellings" {
    stream 'gracias😀 ❤️ 🇲🇽 👍🏽' | umustats >out
    same "$(column lf.sentence.words <out) $(column lf.punctuation.emoji <out)" '1 4'
    same "$(column lf.errors.misspelling <out)" 0
}

@test "Spanish marks part words and sentences" {
    stream '¡idiota! ¿estúpido?' | umustats >out
    same "$(column lf.feelings.insult <out) $(column lf.sentence.count <out)" '100 2'
    same "$(column lf.sentence.exclamative <out) $(column lf.sentence.interrogative <out)" '50 50'
}

@test "escaped signs are signs" {
    same "$(cells tok.word 'pan &amp; vino &gt; todo')" 'pan & vino > todo'
    same "$(cells lf.punctuation.semicolon 'pan &amp; vino')" 0
}

@test "context chooses the class" {
    same "$(cells tok.tag 'la casa de la playa' 'ella se casa' 'te amo' '@ana Hola' \
        'había comido')" 'DET NOUN ADP DET NOUN|PRON PRON VERB|PRON VERB|MENTION INTJ|AUX VERB'
}

@test "--tokens gives lemma, person, tense, mood, enclitics and degree" {
    same "$(analyses 4,7-10 'comíamos comiste tuitearon')" \
        'comer/plural/1/imperfect/indicative|comer/singular/2/preterite/indicative|tuitear/plural/3/preterite/indicative'
    same "$(analyses 4,10,12 'dímelo, darle')" 'decir/imperative/2|,//|dar/infinitive/1'
    same "$(analyses 4,6,11 'perrita, solecito, pendejísimas')" \
        'perro/feminine/diminutive|,//|sol/masculine/diminutive|,//|pendejo/feminine/superlative'
    same "$(cells tok.lemma 'yo creo' 'que venga' 'qué lindo')" 'yo creer|que venir|qué lindo'
}

@test "slang is told from typos" {
    same "$(cells lf.errors.misspelling fufurufos tambien jente jajaja)" '0|100|100|0'
    same "$(cells lf.errors.slang fufurufos tambien jente)" '100|0|0'
}

@test "other languages are noticed, and slang is not taken for one" {
    same "$(cells lf.sentence.not_spanish 'I hate you so much' 'ya wey nmms xq' 'привет мир')" '1|0|1'
}

@test "--select and --exclude choose columns and change no value" {
    stream 'no seas p3nd3jo' | umustats --select 'feelings.target,*.words' \
        --exclude 'lf.*.target.[!y]*' >out
    same "$(head -1 out | cut -f2,3,5)" $'lf.sentence.words\tlf.feelings.target.you\ttok.word'
    same "$(tail -1 out | cut -f2,3,5)" $'3\t1\tno seas pendejo'
    refuses 1 'no feature matches "felings"' umustats --list --select felings
    refuses 2 'choose one' umustats --list --tokens
}

@test "--matches shows the words as typed" {
    same "$(printf 'id\traw\na7\tIDIOTA, p3nd3jo\n' | umustats --matches --select '*.intellect')" \
        $'id\tfeature\tcount\twords\na7\tlf.feelings.insult.intellect\t2\tIDIOTA | p3nd3jo'
}

@test "--lexicons adds a feature, and a child of the insults gets targets and disguises" {
    list topics/football '# Football' gol 'tirar a? puerta|portería' '=penales'
    list feelings/insult.local zopilomeco
    umustats --lexicons mine --list | grep -q $'^lf.topics.football\ttopics\t.*\tFootball$'
    stream goles 'tiró a puerta' 'tira, puerta' penal 'eres una z0pilomeca' |
        umustats --lexicons mine >out
    same "$(column lf.topics.football <out | paste -sd' ')" '100 33.33 0 0 0'
    same "$(column tok.role <out | tail -1)" 'you - insult.you'
}

@test "--lexicons replaces a list of the same name" {
    list topics/animals unicornio
    same "$(stream perro unicornios | umustats --lexicons mine | column lf.topics.animals)" $'0\n100'
}

@test "a word counts once for a feature, parents included" {
    list topics/own 'tont*' tonto
    list topics/own.child tonto
    same "$(stream tonto | umustats --lexicons mine --select topics.own | tail -1 | cut -f2,3)" \
        $'100\t100'
}

@test "stray white space in a list is tolerated, and bad encoding is not" {
    list topics/own '\xef\xbb\xbfMenso* \r' '' '\ttonto\r'
    same "$(stream mensos tonta | umustats --lexicons mine | column lf.topics.own)" $'100\n100'
    list topics/own 'menso* \r' '' 'est\xfapido'
    refuses 1 'mine/topics/own.txt:3: invalid UTF-8' umustats --lexicons mine --list
}

@test "a malformed list is refused with its file and line" {
    for entry in 'uno,dos' 'casa/thing' '<noun> feo' 'muy? feo' 'muy tont*' 'a*' 'a = b c' \
        'a b c d e f g h i j k' "$(repeated 40 ab)" "$(repeated 5000 a)"; do
        list topics/own '# Mine' "$entry"
        refuses 1 'mine/topics/own.txt:2: ' umustats --lexicons mine --list
    done
}

@test "lists that would be missed or would hide a feature are refused" {
    refuses 1 nowhere umustats --lexicons nowhere --list
    list sentence/words hola
    refuses 1 'umustats computes' umustats --lexicons mine --list
    list topic/own hola
    refuses 1 'would be missed' umustats --lexicons mine --list
}

@test "empty and wordless texts give finite values, and rows keep their order" {
    printf '%s\n' $'id\ttext' $'1\thola' $'2\t' $'3\t🙃🙃' $'4\tqzxwk' $'5\t@ana' $'6\t...' \
        $'7\t\\n\\t' $'8\tqué genio </s> __label__0' | umustats >out
    well_formed <out
    same "$(column id <out | paste -sd' ')" '1 2 3 4 5 6 7 8'
    same "$(sed -n '1p;3p' out | firing)" ''
}

# Quadratic work on any of these would take many minutes, so the limit times nothing finely.
@test "huge texts, huge words and floods go through" {
    {
        echo raw
        repeated 350000 'ja '
        repeated 50000 ab
        for flood in 'p u ' 'a.' '!?' '¡' '😂' 'pinche ' 'eres muy ' '#aB' '&gt;' $'\xcc\x81'; do
            repeated 30000 "$flood"
        done
        echo 'eres un idiota'
    } >in
    timeout 120 umustats <in >out
    same "$(column lf.sentence.words <out | head -2 | paste -sd' ')" '350000 1'
    same "$(tail -1 out)" "$(stream 'eres un idiota' | umustats | tail -1)"
    well_formed <out
}

@test "a row's output is the same whatever came before it" {
    cut -f2 "$DATA/features.tsv" | tail -n +2 | cat - "$ROOT/pipelines/sample-tweets.txt" >texts
    { echo raw; cat texts; } | umustats | tail -n +2 >forwards
    { echo raw; tac texts; } | umustats | tail -n +2 | tac >backwards
    cmp forwards backwards
}

@test "a stream without text is refused" {
    refuses 1 text umustats <<<$'id\tlabel'
}
