#!/bin/bash
# tests/bench/bert.sh CHECKPOINT CORPUS [STEPS]
# Times nntrain and nnpredict beside PyTorch, and prints a Markdown table. CORPUS has the columns
# id, label and text. PYTHON_TORCH names a Python with torch, transformers and scikit-learn.
#
# Both sides train on the same rows for STEPS batches of 32, then predict the same other rows.
# Loading is left out on both, and so is the end of ours: scoring 512 rows, and saving.
# PyTorch allocates its optimiser in its first step, so few steps flatter us a little.
# On two cores, allow 4 minutes for the default and 23 for 100 steps.
set -euo pipefail

checkpoint=$1 corpus=$2 steps=${3:-12}
threads=${THREADS:-2}
root=$(cd "$(dirname "$0")/../.." && pwd)
export PATH=${BIN:-$root/bin}:$PATH LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# As in the peer, every fifth row is for prediction.
head -n $((steps < 50 ? 2001 : steps * 40 + 1)) "$corpus" >"$work/corpus"
awk -v rows=$((steps * 32)) 'NR == 1 || (NR % 5 != 1 && rows-- > 0)' "$work/corpus" |
    normalize >"$work/train"
awk 'NR % 5 == 1' "$work/corpus" | normalize >"$work/test"
head -n 1 "$work/test" >"$work/none"

predict() {
    local TIMEFORMAT=%R
    { time nnpredict --threads "$threads" "$work/model" <"$work/$1" >/dev/null 2>&3; } 3>&2 2>&1
}

# train OPTION...: prints the seconds that the steps took
train() {
    nntrain --arch bert --checkpoint "$checkpoint" --epochs 1 --threads "$threads" --verbose "$@" \
        "$work/model" <"$work/train" 2>&1 | tee /dev/stderr | awk '/ epoch / { print $(NF - 1) }'
}

adversarial=$(train --adversarial 0.09)
training=$(train)
predict none >/dev/null # brings the model into the cache
prediction=$(predict test)
loading=$(predict none)

# row NAME TRAINING PREDICTION
row() {
    awk -v name="$1" -v t="$2" -v p="$3" -v our_t="$training" -v our_p="$prediction" \
        -v loading="$loading" 'BEGIN {
            printf "| %s | %.1f s | %.1fx | %.1f s | %.1fx |\n",
                name, t, t / our_t, p, p / (our_p - loading) }'
}

peer() {
    local seconds
    seconds=$("${PYTHON_TORCH:-python3}" "$root/tests/bench/peers/bert_torch.py" "$checkpoint" \
        "$work/corpus" --epochs 1 --train-rows $((steps * 32)) --threads "$threads" "${@:2}" \
        2>"$work/log" | awk '/_seconds/ { printf "%s ", $2 }') || { cat "$work/log" >&2 && false; }
    read -r peer_training peer_prediction <<<"$seconds"
    row "$1" "$peer_training" "$peer_prediction"
}

echo "| | $steps steps | Ratio | Predicting $(($(wc -l <"$work/test") - 1)) posts | Ratio |"
echo '|---|---|---|---|---|'
scoring=$(awk "BEGIN { print $prediction - $loading }")
row "bronca (loads in $loading s)" "$training" "$scoring"
row 'bronca with adversarial passes, as in run 4' "$adversarial" "$scoring"
peer 'PyTorch float32, random batches as ours'
peer 'PyTorch float32, batches grouped by length' --group-by-length
peer 'PyTorch bfloat16, random batches as ours' --bfloat16
peer 'PyTorch bfloat16, batches grouped by length' --bfloat16 --group-by-length
