#!/usr/bin/env bats
load common

AWKWARD=$ROOT/tests/data/awkward.jsonl

verdicts() {
    printf 'id\tlabel\traw\tlf.a\tlf.b\temb.1\tprediction\tprobability\tscore\n'
    printf '007\t1\t@ana "vete",\\nya\t0\t2.5\t-.5\t1\t0.9\t1.25\n'
    printf '8\t\thola\t0\t0\t0\t0\t0.1\t-2\n'
}

@test "CSV is quoted where needed, and guards formulas but not numbers" {
    same "$(verdicts | tsvexport --to csv --columns id,raw,score)" \
        $'id,raw,score\n007,"\'@ana ""vete"",\nya",1.25\n8,hola,-2'
    printf '=a\n=1+1\n+52 55\n-x\n @a\n\\tb\n-3\na;=b\n\n' >in
    same "$(tsvexport --to csv in | paste -sd'|')" \
        "\"'=a\"|\"'=1+1\"|\"'+52 55\"|\"'-x\"|\"' @a\"|\"'"$'\t'"b\"|-3|\"a;'=b\"|\"\""
}

@test "no formula appears when a spreadsheet splits at semicolons or tabs instead" {
    printf '%s\n' 'hola;=1+1' 'a; +1' 'a;"=1' 'a\n@b' 'a\t-1' "a;'=1" '5;-3' 'a;b' |
        sed 's/.*/{"text":"&"}/; s/;"=/;\\"=/' | normalize >stream
    tsvexport --to csv stream >out.csv
    same "$(tr ';\t' '\n' <out.csv | grep -cE '^[ "]*[-=+@]')" 0
    grep -F 8,\"a\;b\" out.csv
    normalize out.csv | cmp - stream
    tsvexport --to csv --columns id,raw stream | normalize | cmp - stream
}

classes() {
    printf 'label\tlabel.odio\tlf.a\tprediction\tprobability\tprobability.NO\tprobability.OFP'
    printf '\tnote\tprediction.odio\tprobability.odio\tseverity\n'
    printf 'OFP\t0.5\t1\tNO\t0.6\t0.6\t0.4\t\t1\t0.7\t0.2\n'
    printf 'NO\t\t0\t\t\t\t\terror\t\t\t\n'
}

@test "classes, several labels and missing verdicts keep their types" {
    classes | tsvexport --to jsonl >out
    diff out - <<'END'
{"label":"OFP","label.odio":0.5,"lf.a":1,"prediction":"NO","probability":0.6,"probability.NO":0.6,"probability.OFP":0.4,"note":"","prediction.odio":1,"probability.odio":0.7,"severity":0.2}
{"label":"NO","label.odio":null,"lf.a":0,"prediction":null,"probability":null,"probability.NO":null,"probability.OFP":null,"note":"error","prediction.odio":null,"probability.odio":null,"severity":null}
END
    same "$(classes | tsvexport --to csv --no-header --label-names no,sí --columns 'pred*')" $'NO,sí\n,'
    same "$(printf 'label\n1\n2\n02\n' | tsvexport --to jsonl | paste -sd' ')" \
        '{"label":1} {"label":2} {"label":"02"}'
}

@test "ARFF and LIBSVM list or number the classes" {
    classes | cut -f1-3 | tsvexport --to arff >out
    diff out - <<'END'
@relation bronca
@attribute 'lf.a' numeric
@attribute 'label' {'NO','OFP'}
@attribute 'label.odio' numeric
@data
1,'OFP',0.5
0,'NO',?
END
    same "$(classes | tsvexport --to libsvm 2>err)" $'2 1:1\n1'
    grep -F 'class 2 is "OFP"' err
    same "$(printf 'label\tlf.a\n0\t1\n-1\t0\n1\t0\n' | tsvexport --to libsvm)" $'0 1:1\n-1\n1'
    classes | cut -f2,3 >in
    refuses 1 "--columns 'label.odio,lf.*'" tsvexport --to libsvm in
    same "$(tsvexport --to libsvm --columns 'label.odio,lf.*' in)" $'0.5 1:1\n0'
}

@test "--exact adds no guard, and --bom marks the encoding" {
    same "$(printf 'raw\n=1\n' | tsvexport --to csv --exact --bom)" $'\xef\xbb\xbfraw\n=1'
}

@test "JSON Lines has numbers, nulls, and ids as text" {
    verdicts | tsvexport --to jsonl >out
    diff out - <<'END'
{"id":"007","label":1,"raw":"@ana \"vete\",\nya","lf.a":0,"lf.b":2.5,"emb.1":-0.5,"prediction":1,"probability":0.9,"score":1.25}
{"id":"8","label":null,"raw":"hola","lf.a":0,"lf.b":0,"emb.1":0,"prediction":0,"probability":0.1,"score":-2}
END
    same "$(printf 'score\traw\nalto\ta\001\n' | tsvexport --to jsonl)" '{"score":"alto","raw":"a\u0001"}'
}

@test "ARFF declares types and puts the label last" {
    verdicts | cut -f1-4 | tsvexport --to arff --label-names no,sí >out
    diff out - <<'END'
@relation bronca
@attribute 'id' string
@attribute 'raw' string
@attribute 'lf.a' numeric
@attribute 'label' {'no','sí'}
@data
'007','@ana "vete",\nya',0,'sí'
'8','hola',0,?
END
}

@test "LIBSVM data skips zeros and says when labels are missing" {
    same "$(verdicts | tsvexport --to libsvm 2>err)" $'1 2:2.5 3:-0.5\n0'
    grep -F 'without a label, written as 0: 1' err
    same "$(verdicts | head -2 | tsvexport --to libsvm --columns 'label,emb.*')" '1 1:-0.5'
    printf 'id\n1\n' | refuses 1 umustats tsvexport --to libsvm
}

@test "a submission file has chosen columns, names and no header" {
    same "$(verdicts | tsvexport --to tsv --no-header --columns id,prediction --label-names NOT,OFF)" \
        $'007\tOFF\n8\tNOT'
    same "$(verdicts | tsvexport --to csv --columns 'Id=id,Category=prediction,lf.*')" \
        $'Id,Category,lf.a,lf.b\n007,1,0,2.5\n8,0,0,0'
}

@test "mistakes are named" {
    refuses 2 '--exact takes no value' tsvexport --to csv --exact=yes
    verdicts >in
    refuses 2 --to tsvexport in
    refuses 2 NO,YES tsvexport --to csv --label-names OFF in
    refuses 1 'no column "txet"' tsvexport --to csv --columns id,txet in
    refuses 1 'two columns the name "id"' tsvexport --to csv --columns id,id=raw in
    printf 'lf.a\n0,5\n' | refuses 1 'stdin:2: "0,5" in column 1' tsvexport --to jsonl
    printf 'raw\n\xff\n' | refuses 1 'invalid UTF-8' tsvexport --to jsonl
}

@test "a failure before it is not hidden" {
    run bash -c "printf 'hola\n\xff\n' | normalize | tsvexport --to csv"
    same "$status" 1
    [[ $output == *'because normalize failed'* ]]
}

@test "CSV and JSON Lines come back through normalize as the same stream" {
    normalize "$AWKWARD" >stream
    tsvexport --to csv --exact stream | normalize | cmp - stream
    tsvexport --to jsonl stream | normalize | cmp - stream
    printf '%s\n' '#-1 hola' "'=a" "'b" | normalize - "$AWKWARD" >stream
    tsvexport --to csv --bom stream | normalize | cmp - stream
}

@test "Miller reads the same texts from the stream, the CSV and the JSON Lines" {
    normalize "$AWKWARD" >stream
    mlr -S --jsonl cut -f id,text "then" rename text,raw "$AWKWARD" >expected
    mlr -S --itsv --ojsonl cut -f id,raw stream | diff expected -
    tsvexport --to csv --exact stream | mlr -S --icsv --ojsonl cut -f id,raw | diff expected -
    tsvexport --to jsonl stream | mlr --jsonl cut -f id,raw | diff expected -
}

@test "LIBLINEAR learns from the data, with aggressive as its positive class" {
    printf 'label\tlf.a\tlf.b\n0\t0\t1\n1\t2\t0\n0\t0\t3\n1\t1.5\t0\n' | tsvexport --to libsvm >data
    liblinear-train -s 2 -B 1 data model
    grep -x 'label 1 -1' model
    liblinear-predict data model predicted
    same "$(paste -sd' ' predicted)" '-1 1 -1 1'
}

@test "a JSON line is answered while the input stays open" {
    mkfifo in out
    normalize <in | tsvexport --to jsonl >out 3>&- &
    exec 5>in 6<out
    for id in a b; do
        echo "{\"id\":\"$id\",\"text\":\"Hola\"}" >&5
        read -r -t 20 answer <&6
        same "$answer" "{\"id\":\"$id\",\"raw\":\"Hola\",\"text\":\"hola\"}"
    done
    exec 5>&-
}
