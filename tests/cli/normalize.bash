# shellcheck shell=bash
# For the tests of normalize.

# gives INPUT EXPECTED [OPTION...]: both as printf %b takes them. Tabs are expected as |, and
# line ends as /.
gives() {
    printf %b "$1" | normalize "${@:3}" >out
    same "$(tr '\t\n' '|/' <out)" "$2/"
}

# fails INPUT MESSAGE [OPTION...]
fails() {
    printf %b "$1" >in
    refuses 1 "$2" normalize "${@:3}" <in
}

# shows COLUMNS EXPECTED [OPTION...]: the rows for standard input, written as for `gives`.
shows() {
    normalize "${@:3}" | tsvexport --to tsv --no-header --columns "$1" >out
    same "$(tr '\t\n' '|/' <out)" "$2/"
}
