# shellcheck shell=bash
# Completion for every bronca program. Options, their choices and runpipe's actions are read from
# --help at each Tab, so there is no list here to keep up to date.

_bronca_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Counts the operands before the cursor. bash makes three words of NAME=VALUE.
_bronca_operands() {
    local help=$1 count=0 i
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        =) ((++i)) ;;
        --*) [[ ${COMP_WORDS[i + 1]} != = && $help == *"  ${COMP_WORDS[i]} "[!\ ]* ]] && ((++i)) ;;
        *) ((++count)) ;;
        esac
    done
    echo $count
}

_bronca_runpipe() {
    local program=$1 help=$2 word=$3 prefix
    case $(_bronca_operands "$help") in
    0)
        prefix=$(dirname "$(realpath "$(command -v "$program")")")/..
        [ ! -d "$prefix/share/bronca" ] || prefix+=/share/bronca
        _bronca_offer "$(basename -s .yaml "$prefix"/pipelines/*.yaml)" "$word"
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -X '!*.yaml' -- "$word")
        ;;
    1) _bronca_offer "$(sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")" "$word" ;;
    esac
}

# Where this offers nothing, bash offers file names.
_bronca() {
    local program=${1/#\~\//$HOME/} word=$2 option=$3 help argument
    COMPREPLY=()
    help=$("$program" --help 2>/dev/null) || return
    [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
    argument=$(awk -v option="$option" 'index($0, "  " option " ") == 1 &&
        index($0, option "  ") != 3 && option ~ /^--/ { print $2 }' <<<"$help")

    if [[ $argument == *'|'* ]]; then
        _bronca_offer "${argument//|/ }" "$word"
    elif [ -n "$argument" ]; then
        return
    elif [[ $word == -* ]]; then
        _bronca_offer "$(awk '/^  --/ { print $1 }' <<<"$help")" "$word"
    elif [ "${program##*/}" = runpipe ]; then
        _bronca_runpipe "$program" "$help" "$word"
    fi
}

# This file is installed under the name of each program.
complete -o default -F _bronca "${BASH_SOURCE[0]##*/}"
