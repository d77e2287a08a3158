# Prints the examples of a manual page or a Markdown file as one shell script.
#
# In a page, they are the displays under EXAMPLES, or anywhere in section 7. In Markdown, they are
# the blocks fenced as sh or console. A comment that says "not run: REASON" exempts the next one.
# In a block that has prompts, lines that neither have one nor continue a command are its output.

function open_block() {
    inside = 1
    wanted = in_scope && !exempt
    exempt = prompted = continued = 0
}

function take(line) {
    if (is_page) {
        gsub(/\\&/, "", line)
        gsub(/\\-/, "-", line)
        gsub(/\\e/, "\\", line)
    }
    if (sub(/^\$ /, "", line))
        prompted = 1
    else if (prompted && !continued)
        return
    continued = line ~ /(\\|\||&&)$/
    if (wanted)
        print line
}

FNR == 1 { is_page = FILENAME !~ /\.md$/ }
/^(\.\\"|<!--) not run: ./ { exempt = 1; next }

is_page && /^\.Sh/ { in_scope = $2 == "EXAMPLES" || FILENAME ~ /\.7$/ }
is_page && /^\.Dl / { open_block(); take(substr($0, 5)); inside = 0; next }
is_page && /^\.Bd -literal/ { open_block(); next }
is_page && /^\.Ed/ { inside = 0 }

!is_page && /^```/ {
    if (inside) {
        inside = 0
    } else {
        in_scope = /^```(sh|bash|console)$/
        open_block()
    }
    next
}

inside { take($0) }
