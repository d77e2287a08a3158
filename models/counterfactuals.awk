# Passes on a stream of training rows. Of each harmless one that speaks of a person, or says what
# something is, it adds a copy with a group's name in that place. Otherwise the mere naming of a
# group is learnt as abuse. One name will do, since the linear model reads all of them alike.
BEGIN {
    FS = OFS = "\t"
    person = "hombre|señor|chavo|chico|muchacho|niño|joven|tipo|amigo|vecino|compañero|maestro"
    frame = " ((el|un|este|ese|mi|al|del|los) (" person ")s?|(es|era|soy|fue) una? [^ ,.]+)([ ,.]|$)"
}

{ print }

$2 == "0" && $7 == "0" && length($8) < 140 && match($8, frame) {
    phrase = substr($8, RSTART, RLENGTH)
    sub(/[^ ,.]+[ ,.]?$/, (phrase ~ /^ los / ? "migrantes" : "migrante") (phrase ~ / $/ ? " " : "."), phrase)
    $8 = substr($8, 1, RSTART - 1) phrase substr($8, RSTART + RLENGTH)
    print
}
