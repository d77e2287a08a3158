# shellcheck shell=bash
# What the tests of umustats share.

# stream TEXT...: a stream with one row for each.
stream() {
    printf '%s\n' raw "${@//\\/\\\\}"
}

# cells COLUMN TEXT...: that column for each text, on one line with | between.
cells() {
    stream "${@:2}" | umustats | column "$1" | paste -sd'|'
}

# analyses FIELDS TEXT: those fields of --tokens, with / inside a token and | between tokens.
analyses() {
    stream "$2" | umustats --tokens | tail -n +2 | cut -f"$1" | tr '\t' / | paste -sd'|'
}

# evidence TEXT [OPTION...]: all that a model could read of the text.
evidence() {
    stream "$1" | umustats "${@:2}" | awk -F'\t' 'NR == 1 { split($0, names); next }
        { for (i = 2; i <= NF; i++)
            if (names[i] !~ /^tok\.r(aw|ules)$/ && $i != 0) print names[i], $i }'
}

# repeated COUNT TEXT
repeated() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text; print "" }'
}
