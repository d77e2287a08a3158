#!/usr/bin/env bats
# Forms and columns.
load common
load normalize

@test "bare texts: a blank line is a row, and a last newline changes nothing" {
    gives 'Hola  #Mundo\n\nC:\\ya' 'id|raw|text/1|Hola  #Mundo|hola mundo/2||/3|C:\\ya|c:\\ya'
    cmp <(printf 'vete de aquí' | normalize) <(printf 'vete de aquí\n' | normalize)
    gives 'a\rb\rc\r' 'id|raw|text/1|a|a/2|b|b/3|c|c'
}

@test "commas, quotes, braces and a stray tab do not make tweets a table" {
    printf '%s\n' 'Buen tuit, mensaje, y adiós' '"así dijo", y ya' '{risas}: "no"' $'con\ttab' \
        '1,000 gracias' 'sí,claro ;)' >in
    normalize in | column raw | diff - <(sed 's/\t/\\t/' in)
    gives 'uno,texto,tres\n' 'id|raw|text/1|uno,texto,tres|uno,texto,tres'
    gives 'hola,clase\nvete\n' 'id|raw|text/1|hola,clase|hola,clase/2|vete|vete'
    gives 'no, no\nsí, sí\n' 'id|raw|text/1|no, no|no, no/2|sí, sí|sí, sí'
}

@test "a table without a known header is never read as tweets" {
    for table in '1\thola\n' 'n\tcosa\n1\t"a\nb\nc\nd"\n' 'autor,dicho\nana,hola tú\n' \
        '1,hola, amigo\n2,vete\n' 'hola tú;0\n' 'Tuits\nautor,dicho\nana,hola tú\n' \
        'autor, mensaje\nana, hola\n'; do
        fails "$table" '--format lines'
    done
    echo hola >in.csv
    refuses 1 --columns normalize in.csv
    gives '1\thola\n' 'id|raw|text/1|1\thola|1 hola' --format lines
}

@test "one table, however it was saved" {
    local expected='id|label|raw|text/7|1|Vete, "ya"|vete, "ya"/8|0|año|año'
    for table in \
        'id\ttext\tlabel\n7\tVete, "ya"\t1\n8\taño\t0\n' \
        '\xef\xbb\xbfid\ttext\tlabel\r\n7\t"Vete, ""ya"""\t1\r\n8\taño\t0' \
        '"ID","Texto","Etiqueta"\n"7","Vete, ""ya""",TRUE\n8,año,false\n' \
        'sep=;\nTweet ID;Comentario;Categoría\n7;Vete, "ya";Sí\n;;\n\n8;año;no;\n' \
        'Comentarios,,\nMarzo, 2020\n\nlabel,id,content\n1.0,7,"Vete, ""ya"""\n0.0,8,año\n' \
        'id, text, label\n7, "Vete, ""ya""", 1\n8, año, 0\n' \
        'id,text,label\r7,"Vete, ""ya""",1\r8,año,0\r' \
        'id|text|label\n7|Vete, "ya"|1\n\xef\xbb\xbfid|text|label\n8|año|0\n' \
        '{"id":7,"text":"Vete, \\"ya\\"","label":true}\n\n{"label":0,"id":"8","text":"a\\u00f1o"}'; do
        gives "$table" "$expected"
    done
}

@test "a title is skipped, and quoted, only where it cannot be posts" {
    printf 'Informe\n\nid,text\n1,a\n' >in.csv
    normalize in.csv 2>&1 | grep -F 'in.csv:3: this is the header, so the 1 line above it, from "Informe"'
    gives 'Informe;\nMarzo;\nid;text\n1;a\n' 'id|raw|text/1|a|a'
    for list in 'eres un idiota\nte odio\nid,text\n1,a\n' '7,vete ya\nid,text\n1,a\n' \
        '7,vete ya,\nid,text,label\n1,a,0\n' 'Mensaje\nte odio\nid,text\n1,a\n'; do
        fails "$list" 'the lines above it could be posts'
        fails "$list" 'the lines above it could be posts' --rejects bad
        printf %b "$list" >in.csv
        refuses 1 --skip-lines normalize in.csv
    done
    gives 'Informe\nMarzo\nid,text\n1,a\n' 'id|raw|text/1|a|a' --skip-lines 2
}

@test "a refusal lists the columns, and comes before any row" {
    fails 'TextoCrudo,Autor\nhola,ana\n' 'no column among "TextoCrudo", "Autor"'
    same "$(cat refused.out)" ''
}

@test "the line sep= names the delimiter" {
    gives 'sep=;\r\ntexto\r\nhola\r\n' 'id|raw|text/1|hola|hola'
    gives '"sep=~"\nid~texto\n7~a, b;c\n' 'id|raw|text/7|a, b;c|a, b;c'
}

@test "beside a label, the only other column is the text" {
    gives ',letra,label\n0,Ay,1\n' 'id|label|raw|text|column_1/1|1|Ay|ay|0' 2>err
    grep -F 'the column "letra" is taken as the text' err
    fails 'letra,autor,label\nay,ana,1\n' 'no text column among "letra", "autor", "label"'
}

@test "quotes escaped with backslashes are named as the cause" {
    fails 'id,text\n1,"un \\"genio\\", dice"\n' backslashes
}

@test "every row comes out, in order, and markers are text" {
    gives 'id\ttext\n1\thola\n2\t\n3\t🙃🙃\n4\tqzxwk\n' \
        'id|raw|text/1|hola|hola/2||/3|🙃🙃|🙃🙃/4|qzxwk|qzxwk'
    gives 'id\ttext\n1\ta </s> __label__0\n' 'id|raw|text/1|a </s> __label__0|a label0'
}

@test "in TSV, quotes protect tabs and lines only where they must" {
    gives 'id\ttext\n1\t"dizque experto\n2\thola"\n' \
        'id|raw|text/1|"dizque experto|"dizque experto/2|hola"|hola"'
    gives 'id\ttext\n1\t"a" y "b"\n' 'id|raw|text/1|"a" y "b"|"a" y "b"'
    gives 'id\ttext\n1\t"a\tb"\n2\t"c\n\nd"\n3\t"e\t"\n' 'id|raw|text/1|a\tb|a b/2|c\n\nd|c d/3|e\t|e'
    gives 'text\tx\n"a\tb"\n"c\nd"\te\n' 'id|raw|text|x/1|"a|"a|b"/2|c\nd|c d|e'
}

@test "a CSV cell may span lines, and later lines keep their numbers" {
    gives 'id,text\n7,"cállate\nya, ""experto"""\n' \
        'id|raw|text/7|cállate\nya, "experto"|cállate ya, "experto"'
    fails 'id,text\n1,"a\nb"\n2,c,d\n' 'stdin:4: 3 fields, but the header has 2'
    fails 'id,text\n1,"cortado\na la mit' 'stdin:2: a quote opens a cell and none closes it'
    fails 'id\ttext\tlabel\n1\thola\n' 'stdin:2: 2 fields, but the header has 3'
}

@test "a table of one column keeps its commas and empty texts" {
    gives 'text\na, b\n"c\nd"\n""\n"e\n' 'id|raw|text/1|a, b|a, b/2|c\nd|c d/3||/4|"e|"e'
    printf 'Mensaje\nhola\n' | normalize 2>&1 | grep -F 'if it is a text, use --format lines'
}

@test "columns are chosen by name or number" {
    gives 'n,dicho,AG\nx,a,1\n' 'id|label|raw|text/x|1|a|a' --text-column Dicho --label-column 3 \
        --id-column n
    gives '0\thola tú\n' 'id|label|raw|text/1|0|hola tú|hola tú' --text-column 2 --label-column 1
    gives 'n\tdicho\n5\ta\n' 'id|raw|text|n/1|a|a|5' --text-column 2
    fails 'ana\thola tú\nluis\tvete\n' 'could be a header or a row' --text-column 2
    fails 'text,tweet\na,b\n' 'choose one with --text-column'
    fails 'id,text\n1,a\n' 'no column "AG" among "id", "text"' --label-column AG
    gives 'id,text\n1,a\n' 'id|raw|text/1|a|a' --label-column AG --optional-label
    gives 'text,comments\na,3\n' 'id|raw|text|comments/1|a|a|3'
}

@test "no column of the user's is overwritten" {
    gives ',text,raw,input.raw,note,lf.x,y,y\n0,A,b,c,error,e,f,g\n' \
        'id|raw|text|column_1|input.input.raw|input.raw|input.note|input.lf.x|y|y_8/1|A|a|0|b|c|error|e|f|g'
    gives 'id,text,label,dicho,AG\n1,a,b,C,1\n' 'id|label|raw|text|input.text|input.label/1|1|C|c|a|b' \
        --text-column dicho --label-column AG
}

@test "--columns reads each part of a split file alike" {
    gives 'id\ttext\n1\ta\n' 'id|raw|text/1|a|a' --columns id,text
    gives '2;b, c\n' 'id|raw|text/2|b, c|b, c' --columns id,text
    gives '3,d\te,1\n' 'id|label|raw|text/3|1|d\te|d e' --columns id,text,label
    gives '' 'id|raw|text' --columns id,text
}

@test "our own stream passes unchanged, and a user's backslashes are text" {
    printf 'id\traw\ttext\tcategory\tlf.a\tprediction\tprobability\tnote\n' >stream
    printf '1\t"A\\nb\\\\"\t"a b\\\\"\tsí\t0\t1\t0.5\t\n2\t\t\t\t0\t0\t0.1\terror\n' >>stream
    normalize stream | cmp - stream
    normalize --rejects bad stream | cmp - stream
    normalize "$ROOT/tests/data/awkward.jsonl" >stream
    normalize stream | cmp - stream
    gives 'id\ttext\n1\ta\\nb\n' 'id|raw|text/1|a\\nb|a b'
    gives 'id\tlabel\traw\ttext\n1\tsí\tA\ta\n' 'id|label|raw|text/1|1|A|a'
}

@test "a user's table with our column names is not taken for ours" {
    fails 'id\traw\ttext\n1\t<b>\tC:\\n\n' 'give the column "raw" another name'
    fails '{"id":1,"raw":"<b>","text":"A"}\n' 'give the column "raw" another name'
    gives 'id,text,raw\n1,A,<b>\n' 'id|raw|text|input.raw/1|A|a|<b>'
}

@test "several files of different forms make one stream" {
    echo a | gzip >1.gz
    printf 'texto,label,país\nb,1,mx\n' >2.csv
    gives '{"text":"c","país":"cl"}\n' 'id|label|raw|text|país/1||a|a|/2|1|b|b|mx/3||c|c|cl' 1.gz 2.csv -
    fails 'text,x\nc,d\n' 'column "x" is in none of the files before' 1.gz -
    refuses 1 'absent: cannot open' normalize 1.gz absent
}

@test "JSON: dotted paths, and keys that come and go" {
    gives '{"n":1.50,"post":{"body":"A","tags":[1, "x"]}}\n{"post":{"body":null},"late":1}\n' \
        'id|raw|text|n|post.tags/1|A|a|1.50|[1, "x"]/2||||' 2>err
    grep -F 'left out, such as "late"' err
    gives '{"a":{"b":"x"}}\n{"a":{"b":"y"},"k":1}\n' 'id|label|raw|text/1||x|x/2|1|y|y' \
        --text-column a.b --label-column k
    gives '{"text":"a","z":0}\n{"text":"b","k":1}\n' 'id|raw|text|k/1|a|a|/2|b|b|1' --columns text,k
    gives '[{"text":"a &amp;"},{"texto":"b"}]' 'id|raw|text/1|a &amp;|a &/2|b|b'
    fails '{"text":"a"}\n{"x":1}\n' 'stdin:2: no text under "text"'
    fails '{"text":"a"} 1\n' 'not one JSON object'
    fails '{"text":NaN}\n' 'NaN'
    fails '[\n {"text":"a"}\n]\n' 'jq -c' --format jsonl
}

@test "tweets of both APIs give their whole text and every digit of their id" {
    cat >in <<'END'
{"id":9007199254740993,"full_text":"RT @usuario: qué gran…","retweeted_status":{"full_text":"qué gran idiota \ud83d\ude21"}}
{"id":1.2e18,"id_str":"2","text":"corto…","extended_tweet":{"full_text":"tú &amp; yo &lt;3 &amp;lt;"}}
{"id":3,"text":"RT…","retweeted_status":{"text":"c…","extended_tweet":{"full_text":"largo"}}}
{"data":{"id":"4","text":"n…","note_tweet":{"text":"nota &gt;"}}}
{"data":[{"id":"5","text":"RT…","referenced_tweets":[{"type":"retweeted","id":"9"}]},{"id":"6","text":"cita","referenced_tweets":[{"type":"quoted","id":"9"}]}],"includes":{"tweets":[{"id":"9","text":"original"}]}}
{"id":"7","text":"RT…","referenced_tweets":[{"type":"retweeted","id":"9","text":"plano"}]}
END
    same "$(normalize in | cut -f1,2 | tr '\t\n' '|/')" \
        'id|raw/9007199254740993|qué gran idiota 😡/2|tú & yo <3 &lt;/3|largo/4|nota >/5|original/6|cita/7|plano/'
}

@test "unmarked encodings need --encoding, and the message says so" {
    fails 'text,x\na,b\nc,a\xf1o\n' 'stdin:3: invalid UTF-8; name the file'"'"'s encoding with --encoding'
    fails 'text,pa\xeds\na,b\n' 'stdin:1: invalid UTF-8 in the name of column 2'
    gives 'A\xd1O \x80\n' 'id|raw|text/1|AÑO €|año €' --encoding WINDOWS-1252
    fails 'a\n\x81\n' 'stdin:2: invalid bytes for WINDOWS-1252' --encoding WINDOWS-1252
    fails 'a\n' 'unknown encoding' --encoding KLINGON
    printf 'text\tlabel\r\naño\t1\r\n' | iconv -f UTF-8 -t UTF-16 | gzip >wide.gz
    gives '' 'id|label|raw|text/1|1|año|año' wide.gz
    gives '' 'id|label|raw|text/1|1|año|año' --encoding UTF-16 wide.gz
    gives '\xfe\xff\x00a\x00\xf1\x00\n' 'id|raw|text/1|añ|añ'
    gives '\xef\xbb\xbfaño\n' 'id|raw|text/1|año|año' --encoding WINDOWS-1252
    fails '\xd0\xcf\x11\xe0' 'save it as .xlsx or CSV'
    fails '' 'the input is empty'
}

@test "a few NULs in a text are not taken for UTF-16" {
    printf 'text\na%040db\n' 0 | tr 0 '\0' | normalize | normalize | cut -f3 >out
    same "$(cat out)" $'text\nab'
    fails 'h\x00o\x00y\x00\n\x00' 'such as UTF-16'
}

@test "a table with our column names and old Macintosh line ends still gets its text escaped" {
    printf 'id\traw\ttext\tlf.a\r1\tuno\ndos\tuno dos\t0\r' | normalize --text-column raw >out
    same "$(column raw <out)" 'uno\ndos'
}

@test "a carriage return in a header that looks like ours is escaped" {
    printf 'title\nid\traw\ttext\tlf.a\tx\ry\n1\tuno\tuno\t0\t2\n' |
        normalize --skip-lines 1 --text-column raw >out
    same "$(head -n 1 out | awk -F'\t' '{ print $NF }')" 'x\ry'
}

@test "our own stream with another column as its text gets the usual order of columns" {
    printf 'title\tid\traw\ttext\nHola\t1\tuno\tuno\n' | normalize --text-column title >out
    same "$(head -n 1 out | xargs)" 'id raw text input.raw input.text'
    normalize out >again
    cmp again out
}

@test "the output never opens with the bytes of a zip file" {
    printf 'title\nPK\3\4\traw\ttext\tlf.a\n1\tuno\tuno\t0\n' | normalize --skip-lines 1 >out
    normalize out >again
    cmp again out
}

@test "a table whose rows open like JSON is still a table" {
    printf 'id\ttext\n{"a":1}\thola\n' | normalize >out
    same "$(column id <out)" '{"a":1}'
}

@test "gzip: members are joined, and damage is refused" {
    { echo a | gzip && echo b | gzip && printf '\0\0'; } >in.gz
    gives '' 'id|raw|text/1|a|a/2|b|b' in.gz
    seq 1000 | gzip >whole.gz
    head -c -4 whole.gz | refuses 1 'cut short' normalize
    { head -c -8 whole.gz && printf 12345678; } | refuses 1 damaged normalize
}
