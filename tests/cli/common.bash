# shellcheck shell=bash
# Loaded by every .bats file: the programs on PATH, and a fresh directory for each test.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export ROOT
export SAMPLE=$ROOT/pipelines/sample.tsv
export PATH=${BIN:-$ROOT/bin}:$PATH
# A sanitizer's report must not pass for a refusal, which exits with 1.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    set -o pipefail
}

# column NAME: prints that column of the stream on standard input, without its header.
column() {
    awk -F'\t' -v name="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) found = i; if (!found) exit 1; next }
        { print $found }'
}

# same ACTUAL EXPECTED
same() {
    [ "$1" = "$2" ] || { printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2 && false; }
}

# holds 'ARITHMETIC COMPARISON'
holds() {
    awk "BEGIN { exit !($1) }" || { echo "does not hold: $1" >&2 && false; }
}

# refuses STATUS TEXT COMMAND...: the command exits with STATUS and says TEXT on standard error.
refuses() {
    local status=0
    "${@:3}" >refused.out 2>refused.err || status=$?
    cat refused.err >&2
    same "$status" "$1" && grep -qF -- "$2" refused.err
}
