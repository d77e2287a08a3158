#include "common/formats/stream/rulings.h"

#include "common/base/memory.h"
#include "common/language/lexicon/lexicon.h"

void rulings_put_cell(struct buffer *out, const struct post *post)
{
    buffer_putc(out, '\t');
    for (size_t i = 0; i < post->nrulings; i++)
        buffer_printf(out, "%s%u-%u:%s", i > 0 ? " " : "", post->rulings[i].start,
                      post->rulings[i].end, post->rulings[i].category);
}

static bool parse_place(struct span digits, uint32_t *place)
{
    *place = 0;
    for (size_t i = 0; i < digits.len; i++)
        *place = 10 * *place + (uint32_t)(digits.data[i] - '0');
    return digits.len > 0 && digits.len < 10 && count_digits(digits) == digits.len;
}

static bool parse_ruling(struct span entry, struct ruling *ruling)
{
    if (!parse_place(span_cut(&entry, '-'), &ruling->start)
        || !parse_place(span_cut(&entry, ':'), &ruling->end))
        return false;
    for (enum rule rule = RULE_NEVER + 1; rule < NRULES; rule++) {
        ruling->category = RULE_NAMES[rule];
        if (span_is(entry, ruling->category))
            return ruling->start < ruling->end;
    }
    return false;
}

bool rulings_read(struct rulings_reader *reader, const struct stream *in, struct post *post,
                  struct error *err)
{
    post->nrulings = 0;
    if (reader->column == NO_COLUMN)
        return true;
    for (struct span rest = in->cells[reader->column]; rest.len > 0; post->nrulings++) {
        struct span entry = span_cut(&rest, ' ');

        RESERVE(reader->items, reader->capacity, post->nrulings + 1);
        struct ruling *ruling = &reader->items[post->nrulings];

        if (!parse_ruling(entry, ruling) || (post->nrulings > 0 && ruling->start < ruling[-1].end))
            return error_at(
                err, in->name, in->line_number,
                "\"%.*s\" in \"%s\" is not one that umustats writes; run umustats again",
                SPAN_QUOTED(entry), RULINGS_COLUMN);
    }
    post->rulings = reader->items;
    return true;
}
