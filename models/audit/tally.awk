# From the verdicts on expand.awk's posts, the share flagged in each check, and the share whose
# verdict a mention or a link changed.
BEGIN {
    FS = OFS = "\t"
    harmless["identity"] = harmless["swearing"] = harmless["long_harmless"] = 1
}

function row(name, wanted, total, hits) {
    printf "%s\t%s\t%d\t%d\t%.3f\n", name, wanted, total, hits, hits / total
}

NR == 1 {
    for (i = 1; i <= NF; i++)
        column[$i] = i
    next
}

$column["variant"] == "plain" {
    check = $column["check"]
    if (!(check in posts))
        order[++nchecks] = check
    posts[check]++
    flagged[check] += plain = $column["prediction"]
    nposts++
    next
}

{ changed[$column["variant"]] += ($column["prediction"] != plain) }

END {
    if (nposts == 0)
        exit 1
    print "check", "wanted", "posts", "hits", "rate"
    for (i = 1; i <= nchecks; i++)
        row(order[i], (order[i] in harmless) ? "low" : "high", posts[order[i]], flagged[order[i]])
    row("changed_by_mention", "low", nposts, changed["mention"])
    row("changed_by_link", "low", nposts, changed["link"])
}
