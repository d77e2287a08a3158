#include "common/learning/linear/display.h"

#include "common/base/utf8.h"

static const char RAISING[] = "\033[1;31m", LOWERING[] = "\033[32m", PLAIN[] = "\033[0m";

/* A smaller share of the score is not worth the reader's eye. */
static const double NOTABLE = 0.1;

enum { INDENT = sizeof "aggressive 0.97  " - 1 };

static void put_text(struct buffer *out, struct span text, const char *style)
{
    if (style != NULL)
        buffer_puts(out, style);
    for (;;) {
        bool more = memchr(text.data, '\n', text.len) != NULL;

        utf8_put_printable(out, span_cut(&text, '\n'));
        if (!more)
            break;
        buffer_putc(out, ' ');
    }
    if (style != NULL)
        buffer_puts(out, PLAIN);
}

static const char *style_for(double weight, bool colour)
{
    if (!colour || fabs(weight) < NOTABLE)
        return NULL;
    return weight > 0 ? RAISING : LOWERING;
}

/* umustats writes a space inside a token as _. */
static bool starts_with_token(struct span text, struct span token)
{
    for (size_t i = 0; i < token.len; i++)
        if (i == text.len || (text.data[i] != token.data[i] && token.data[i] != '_'))
            return false;
    return true;
}

static void put_highlighted(struct buffer *out, struct span text, const struct words *words,
                            const double *shares, bool colour)
{
    enum { WIDEST_GAP = 256 };

    for (size_t i = 0; i < words->count; i++) {
        struct span token = words->layers[LAYER_RAW][i];

        for (size_t gap = 0; gap < text.len && gap < WIDEST_GAP; gap++)
            if (starts_with_token(span_after(text, gap), token)) {
                put_text(out, (struct span){text.data, gap}, NULL);
                put_text(out, (struct span){text.data + gap, token.len},
                         style_for(shares[i], colour));
                text = span_after(text, gap + token.len);
                break;
            }
    }
    put_text(out, text, NULL);
}

void display_verdict(struct buffer *out, struct verdict verdict, struct span text,
                     const struct words *words, const struct reasons *reasons, bool colour)
{
    const char *word = verdict.aggressive ? "aggressive" : "harmless  ";

    put_text(out, span_of(word), colour && verdict.aggressive ? RAISING : NULL);
    buffer_printf(out, " %.2f  ", verdict.probability);
    put_highlighted(out, text, words, reasons->shares, colour);
    if (verdict.note[0] != '\0')
        buffer_printf(out, "  [%s]", verdict.note);
    buffer_printf(out, "\n%*s", INDENT - 2, "");
    for (size_t i = 0; i < reasons->count; i++) {
        const struct reason *reason = &reasons->items[i];

        buffer_puts(out, "  ");
        put_text(out, reason->name, style_for(reason->weight, colour));
        buffer_printf(out, " %+.2f", reason->weight);
    }
}
