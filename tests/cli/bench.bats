#!/usr/bin/env bats
# That the harness works, on a hundred posts. No figure is judged here.
load common

bench() {
    python3 -B "$ROOT/tests/bench/bench.py" --bin "${BIN:-$ROOT/bin}" --corpus "$SAMPLE" \
        --cache cache --runs 1 --scale 0.0001 "$@"
}

@test "a job prints its table, and leaves its inputs but nothing that we made" {
    bench stages >page
    same "$(grep -c '^| .[a-z]*. | [0-9.]* m\?s | [0-9,]* MB |' page)" 3
    same "$(find cache -type f -printf '%f\n' | sort | xargs)" "corpus-whole.tsv tweets-100.txt"
}

@test "a peer that fails gives no ratio" {
    PYTHON_SKLEARN=false refuses 1 "failed: train" bench train
    same "$(grep -c '\*\*' refused.out)" 0
    refuses 1 "choose among predict" bench nonsense
}

@test "grown posts seldom repeat, and keep bringing new words" {
    PYTHONPATH=$ROOT/tests/bench python3 -B -c 'import growing, sys
for _, text in growing.grow([("", line.strip()) for line in sys.stdin], 20000): print(text)' \
        < <(column text <"$SAMPLE") >grown
    words() { head -n "$1" grown | tr ' ' '\n' | LC_ALL=C sort -u | wc -l; }
    holds "$(LC_ALL=C sort -u grown | wc -l) > 19000"
    holds "$(words 20000) > 1.4 * $(words 10000)"
}
