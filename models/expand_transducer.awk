# usage: lt-print ANALYSER | LC_ALL=C awk -v classes='n adj' -f expand_transducer.awk
#
# Lists the single words that an Apertium analyser knows, class by class, as lemma<tags>:form.
# lt-paradigm does the same, but lttoolbox 3.5, which Ubuntu 22.04 has, lacks it.
#
# lt-print gives transducers parted by "--", each starting at state 0. A line is an arc (from, to,
# letter read, symbol written, weight) or a final state with its weight.

BEGIN {
    FS = "\t"
    LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyzÀÁÇÈÉÍÏÑÒÓÚÜàáäçèéëíïñòóöúü"
    nclasses = split(classes, class_names, " ")
    for (i = 1; i <= nclasses; i++)
        class_of["<" class_names[i] ">"] = i
    first_state[nsections = 1] = nstates = 0
}

$0 == "--" { first_state[++nsections] = nstates; next }

{ from = state($1) }

NF <= 3 { is_final[from] = 1; next }

$1 == $2 { has_loop[nsections] = 1 }

# Left out are phrases, abbreviations, and words with pronouns joined on, which we inflect ourselves.
$3 != " " && ($4 == "ε" || $4 ~ /^<.+>$/ || index(LETTERS, $4)) {
    to[++narcs] = state($2)
    letter[narcs] = $3 == "ε" ? "" : $3
    symbol[narcs] = $4 == "ε" ? "" : $4
    is_tag[narcs] = $4 ~ /^<.+>$/
    arcs_from[from] = arcs_from[from] " " narcs
}

END {
    # One with a loop holds regular expressions, for numbers and web addresses, and no words.
    for (i = 1; i <= nsections; i++)
        if (!has_loop[i])
            walk(first_state[i], "", "", 0)
    for (i = 1; i <= nclasses; i++)
        for (j = 1; j <= nlines[i]; j++)
            print lines[i, j]
    if (nlines[1] == 0) {
        print "expand_transducer.awk: lt-print gave no words" >"/dev/stderr"
        exit 1
    }
}

# One numbering for the states of all the transducers.
function state(number) {
    number += first_state[nsections]
    if (number >= nstates)
        nstates = number + 1
    return number
}

# Follows every path that comes to no state twice. The class is 0 until the first tag.
function walk(at, form, analysis, class,    arcs, count, i, arc) {
    if (class && at in is_final)
        lines[class, ++nlines[class]] = analysis ":" form
    on_path[at] = 1
    count = split(arcs_from[at], arcs, " ")
    for (i = 1; i <= count; i++) {
        arc = arcs[i]
        if (on_path[to[arc]])
            continue
        if (symbol[arc] == "" || is_tag[arc] == (class > 0))
            walk(to[arc], form letter[arc], analysis symbol[arc], class)
        else if (symbol[arc] in class_of)
            walk(to[arc], form letter[arc], analysis symbol[arc], class_of[symbol[arc]])
    }
    on_path[at] = 0
}
