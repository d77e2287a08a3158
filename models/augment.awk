# From kind phrases, and then the rows of training-rows, to a stream. A post is as bad as its worst
# part, so some posts of each class are set among calm ones or beside kind words, and keep their
# labels. Calm tweets are mostly used up in that way, which also saves training time.
BEGIN {
    FS = OFS = "\t"
    state = 1
}

# Park and Miller's generator, since every awk has a rand() of its own.
function below(bound) {
    state = state * 16807 % 2147483647
    return state % bound
}

function calm_posts(count, text) {
    while (count-- > 0)
        text = text " " calm[below(ncalm)]
    return text
}

function padded(text, luck) {
    luck = below(100)
    if (luck < 6)
        return text (below(2) ? " " : ". ") kind[below(nkind)]
    if (luck < 9)
        return kind[below(nkind)] (below(2) ? " " : ". ") text
    if (luck < 15)
        return calm_posts(below(3)) " " text calm_posts(below(3))
    if (luck < 16)
        return calm_posts(below(6)) " " text calm_posts(below(6))
    return text
}

function put(row, text) {
    gsub(/\\/, "&&", text)
    sub(/^ +/, "", text)
    print labels[row], text
}

NR == FNR {
    kind[nkind++] = $0
    next
}

{
    row = nrows++
    if ($8 && $2 != 0.5)
        $2 = $2 ? 0.75 : 0.25
    labels[row] = $1 OFS $2 OFS $3 OFS $4 OFS $5 OFS $6 OFS $7
    texts[row] = $9
    order[row] = row
    is_calm[row] = $1 ~ /^mexico/ && $2 == 0 && $7 == 0
    if (is_calm[row] && length($9) < 120)
        calm[ncalm++] = $9
    nexamples += $1 ~ /^e/
}

# Our own examples come first, shuffled: an encoder keeps its first rows, to rehearse when adapted.
END {
    print "group", "label", "label.insult", "label.threat", "label.identity", "label.sexual",
        "label.profanity", "raw"
    for (i = 0; i < nrows; i++) {
        chosen = i < nexamples ? i + below(nexamples - i) : i
        row = order[chosen]
        order[chosen] = order[i]
        if (i < 1000)
            put(row, texts[row])
        else if (!is_calm[row] || length(texts[row]) < 120 || below(2))
            put(row, padded(texts[row]))
    }
}
