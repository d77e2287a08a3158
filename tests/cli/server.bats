#!/usr/bin/env bats
# Most of these are written in Python, under tests/server. Every server is on the loopback address.
load common

# Small models with one head, with six, and with classes. Only their shapes matter.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    head -n 161 "$SAMPLE" | normalize >one.tsv
    awk -F'\t' -v OFS='\t' '
        NR == 1 { print $0, "label.insult\tlabel.threat\tlabel.identity\tlabel.sexual\tlabel.profanity" }
        NR > 21 { print $0, $2 && /ta/, $2 && / te /, $2 && /s /, $2 && /u/, / la / }' one.tsv >six.tsv
    awk -F'\t' -v OFS='\t' 'NR > 1 { $2 = $2 ? "rude" : /@/ ? "tagged" : "calm" } 1' one.tsv >classes.tsv
    for name in one six classes; do
        umustats <$name.tsv | svmtrain --cost 0.1 $name.model
    done
}

# The clients must not be led elsewhere by a proxy's address in the environment.
suite() {
    cp "$BATS_FILE_TMPDIR"/*.model .
    no_proxy='*' NO_PROXY='*' PYTHONPATH=$ROOT/tests/server PYTHONPYCACHEPREFIX=$ROOT/build/clients/cache \
        "$ROOT/build/clients/bin/python" -m unittest "$1"
}

@test "Google's and OpenAI's clients get bronca's scores" {
    suite clients
}

@test "each endpoint answers good requests and bad" {
    suite protocols
}

@test "keys, limits, overload and signals" {
    suite operation
}

@test "what would fail later is refused at the start" {
    start=(timeout 60 broncad --listen 127.0.0.1:0 --model "$BATS_FILE_TMPDIR/one.model")
    echo '# none' >keys
    refuses 1 'keys: no key' "${start[@]}" --key-file keys
    refuses 1 'keys: not a file of corrections' "${start[@]}" --corrections keys
    refuses 1 'missing/file: cannot open' "${start[@]}" --corrections missing/file
    refuses 1 'missing: cannot open' "${start[@]}" --model missing
    refuses 2 'give one' "${start[@]}" --fast
    refuses 2 'takes a numeric address and a port' "${start[@]}" --listen 127.0.0.1:65536
}
