# awk -f expand.awk slots.tsv templates.tsv
# Writes each template with every combination of its {slots} filled in, three times over: as it
# is, after a mention and before a link.
BEGIN {
    FS = OFS = "\t"
    print "check", "variant", "text"
}

function expand(check, text,    before, slot, after, i) {
    if (!match(text, /\{[a-z_]+\}/)) {
        print check, "plain", text
        print check, "mention", "@usuario " text
        print check, "link", text " https://example.org/x7Kq"
        return
    }
    before = substr(text, 1, RSTART - 1)
    slot = substr(text, RSTART + 1, RLENGTH - 2)
    after = substr(text, RSTART + RLENGTH)
    if (!(slot in count)) {
        printf "audit: %s:%d: no values for {%s}; add some to slots.tsv\n", FILENAME, FNR, slot \
            > "/dev/stderr"
        exit 1
    }
    for (i = 1; i <= count[slot]; i++)
        expand(check, before values[slot, i] after)
}

FNR == 1 { next }
NR == FNR { values[$1, ++count[$1]] = $2; next }
{ expand($1, $2) }
