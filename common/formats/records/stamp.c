#include "common/formats/records/stamp.h"

#include "common/base/compiler.h"
#include "common/base/utf8.h"

enum { MAX_SENDER = 200 };

/* Each take_ function moves `rest` past what it names, and says whether that was there. */

static bool take(struct span *rest, const char *text)
{
    bool found = span_starts(*rest, text);

    *rest = span_after(*rest, found ? strlen(text) : 0);
    return found;
}

static bool take_one_of(struct span *rest, const char *bytes)
{
    bool found = rest->len > 0 && rest->data[0] != '\0' && strchr(bytes, rest->data[0]) != NULL;

    *rest = span_after(*rest, found);
    return found;
}

static bool take_digits(struct span *rest, size_t least, size_t most)
{
    size_t count = 0;

    while (count < rest->len && count < most && is_ascii_digit(rest->data[count]))
        count++;
    *rest = span_after(*rest, count);
    return count >= least;
}

/* Phones use the no-break space and the narrow one, by version, and pasting may double them. */
static bool take_space(struct span *rest)
{
    const size_t len = rest->len;

    while (take(rest, " ") || take(rest, "\u202F") || take(rest, "\u00A0"))
        continue;
    return rest->len < len;
}

static bool take_day(struct span *rest)
{
    struct span at = *rest;
    bool found = take_digits(&at, 1, 4) && take_one_of(&at, "/.-") && take_digits(&at, 1, 2)
        && take_one_of(&at, "/.-") && take_digits(&at, 1, 4);

    *rest = found ? at : *rest;
    return found;
}

/* AM, p.m., "a. m.", or the words that old Spanish phones wrote. */
static void take_half_of_day(struct span *rest)
{
    static const char *const words[] = {"de la madrugada", "de la mañana", "del mediodía",
                                        "de la tarde", "de la noche"};
    struct span at = *rest;

    take_space(&at);
    if (take_one_of(&at, "apAP")) {
        take(&at, ".");
        take_space(&at);
        if (take_one_of(&at, "mM")) {
            take(&at, ".");
            *rest = at;
        }
        return;
    }
    for (size_t i = 0; span_starts(at, "de") && i < COUNT_OF(words); i++)
        if (take(&at, words[i]))
            *rest = at;
}

static bool take_time(struct span *rest)
{
    if (!take_digits(rest, 1, 2) || !take_one_of(rest, ":.") || !take_digits(rest, 2, 2)
        || (take_one_of(rest, ":.") && !take_digits(rest, 2, 2)))
        return false;
    take_half_of_day(rest);
    return true;
}

static bool take_gap(struct span *rest)
{
    take(rest, ",");
    return take_space(rest);
}

static bool take_dash(struct span *rest)
{
    return take_space(rest) && (take(rest, "-") || take(rest, "–"));
}

/* Splits "sender: text". A colon that ends the line has lost its space. */
static void take_sender(struct chat_stamp *stamp, struct span rest)
{
    stamp->text = rest;
    for (size_t i = 0; i < rest.len && i < MAX_SENDER && rest.data[i] != '\n'; i++) {
        struct span text = span_after(rest, i);

        if (take(&text, ":")
            && (text.len == 0 || take_space(&text) || take_one_of(&text, "\t\n\v\f\r"))) {
            stamp->sender = (struct span){rest.data, i};
            stamp->text = text;
            return;
        }
    }
}

/* `Ana cambió el asunto a "Avisos: mayo"` has a colon too, but inside quotes that are still open.
 */
static bool is_cut_quotation(struct span sender)
{
    size_t open = 0;

    for (size_t i = 0; i < sender.len; i++) {
        struct span rest = span_after(sender, i);

        if (rest.data[0] == '"' || span_starts(rest, "“") || span_starts(rest, "”"))
            open++;
    }
    return open % 2 == 1;
}

/* A phone number is wrapped in direction marks. */
static struct span without_direction_marks(struct span name)
{
    static const char embedding[] = {'\xE2', '\x80', '\xAA', '\0'};

    take(&name, embedding);
    take(&name, "\u200E");
    name.len -= span_ends(name, "\xE2\x80\xAC") ? 3 : 0;
    return name;
}

bool stamp_whatsapp(struct span line, struct chat_stamp *stamp)
{
    struct span rest = without_byte_order_mark(line);
    bool marked = take(&rest, "\u200E"), bracketed = take(&rest, "[");
    const char *start = rest.data;
    bool day_first = take_day(&rest);

    *stamp = (struct chat_stamp){SPAN(""), SPAN(""), .text = line};
    if (!(day_first ? take_gap(&rest) && take_time(&rest)
                    : bracketed && take_time(&rest) && take_gap(&rest) && take_day(&rest)))
        return false;

    struct span date = span_between(start, rest.data);

    if (!(bracketed ? take(&rest, "]") : take_dash(&rest)) || !take_space(&rest))
        return false;
    *stamp = (struct chat_stamp){date, SPAN(""), rest, bracketed, marked, !day_first};
    take_sender(stamp, rest);
    stamp->sender = !bracketed && is_cut_quotation(stamp->sender)
        ? SPAN("")
        : without_direction_marks(stamp->sender);
    return true;
}

/* justlog puts the channel before the login. More words
 * than a name has are a service message's: "ana has been timed out for 10m: spam". */
static struct span login_in(struct span sender)
{
    enum { MAX_WORDS = 4 };
    struct span rest = sender, first = span_cut(&rest, ' ');

    if (span_starts(first, "#"))
        return rest;
    for (size_t words = 1; words < MAX_WORDS; words++)
        span_cut(&rest, ' ');
    return rest.len == 0 ? sender : SPAN("");
}

bool stamp_twitch(struct span line, struct chat_stamp *stamp)
{
    struct span rest = line;

    *stamp = (struct chat_stamp){SPAN(""), SPAN(""), .text = line};
    if (!take(&rest, "["))
        return false;

    const char *start = rest.data;

    if ((take_day(&rest) && (start[4] != '-' || !take(&rest, " "))) || !take_time(&rest))
        return false;
    take(&rest, " UTC");

    struct span date = span_between(start, rest.data);

    if (!take(&rest, "] "))
        return false;
    take(&rest, " ");
    stamp->date = date;
    /* Chatty writes <@ana>, with a mark for each of the sender's badges. */
    if (take(&rest, "<") && memchr(rest.data, '>', rest.len) != NULL) {
        while (take_one_of(&rest, "@%+~$!^*&"))
            continue;
        stamp->sender = span_cut(&rest, '>');
        stamp->text = span_trim(rest);
    } else {
        take_sender(stamp, rest);
        stamp->sender = login_in(stamp->sender);
    }
    return true;
}
