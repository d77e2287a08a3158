#!/usr/bin/env bats
# The solver against Debian's liblinear-train. The optimum is unique, so the weights must agree.
load common

# 400 noisy rows with 20 dense and 20 sparse features, as a stream and in LIBLINEAR's format.
make_rows() {
    awk 'BEGIN {
        srand(7)
        printf "id\tlabel"
        for (j = 1; j <= 40; j++) printf "\t%s.f%d", (j <= 20 ? "emb" : "lf"), j
        print ""
        for (i = 1; i <= 400; i++) {
            cells = pairs = ""
            sum = 2 * rand() - 1.5
            for (j = 1; j <= 40; j++) {
                x = j <= 20 ? int(200 * rand() - 100) / 128 : (rand() < 0.1) * int(1 + 3 * rand())
                sum += x * sin(j)
                cells = cells "\t" sprintf("%.7f", x)
                if (x != 0) pairs = pairs " " j ":" sprintf("%.7f", x)
            }
            print i "\t" (sum > 0) cells
            print (sum > 0 ? 1 : -1) pairs >"rows.libsvm"
        }
    }' >rows.tsv
}

# agrees COST CLASS_WEIGHT WEIGHT_OF_1 WEIGHT_OF_0
agrees() {
    liblinear-train -q -s 1 -B 1 -e 1e-7 -c "$1" -w1 "$3" -w-1 "$4" rows.libsvm theirs
    sed '1,/^w$/d' theirs >theirs.w
    svmtrain --cost "$1" --class-weight "$2" --no-ngrams --scaling none --inner-folds 0 \
        --tolerance 1e-5 --verbose ours <rows.tsv 2>log
    svmpredict --describe --top 0 ours |
        awk '$1 == "feature" { sub(/.*f/, "", $2); print $2, $3 } $2 == "bias" { print 41, $3 }' |
        sort -n | cut -d' ' -f2 >ours.w
    same "$(wc -l <ours.w) $(wc -l <theirs.w) $(wc -l <log)" "41 41 1"
    paste ours.w theirs.w | awk '$1 - $2 > 1e-4 || $2 - $1 > 1e-4 { print; exit 1 }'

    objective=$(awk -v c="$1" -v up="$3" -v down="$4" '
        NR == FNR { w[NR] = $1; total += $1 * $1 / 2; next }
        {
            score = w[41]
            for (i = 2; i <= NF; i++) { split($i, pair, ":"); score += w[pair[1]] * pair[2] }
            if ($1 * score < 1) total += c * ($1 > 0 ? up : down) * (1 - $1 * score) ^ 2
        }
        END { printf "%.10f", total }' theirs.w rows.libsvm)
    holds "($(sed 's/.*objective //' log) / $objective - 1) ^ 2 < 1e-12"
}

@test "the weights and the objective are LIBLINEAR's" {
    make_rows
    agrees 1 none 1 1
    agrees 0.01 none 1 1
}

@test "balanced classes are LIBLINEAR's with each class weighted to half" {
    make_rows
    read -r up down < <(awk '{ n += $1 > 0 } END { printf "%.12f %.12f\n", 200 / n, 200 / (400 - n) }' rows.libsvm)
    agrees 0.25 balanced "$up" "$down"
}
