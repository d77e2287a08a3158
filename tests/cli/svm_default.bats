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
