#include "common/tools/report/post.h"

#include <math.h>

#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"
#include "common/formats/stream/verdict_reader.h"
#include "common/language/post.h"
#include "common/language/text/tokenize.h"
#include "common/language/text/unicode.h"
#include "common/tools/report/html.h"

enum { TEXT_BYTES = 2000, NAME_BYTES = 80, MAX_REASONS = 6 };

/* Words that weigh less than this share of the strongest reason are listed but not marked. */
static const double MARKED_SHARE = 0.4;
static const double LEAST_WEIGHT = 0.005; /* less would read 0.00 */

struct reasons {
    struct reason items[MAX_REASONS];
    size_t count;
};

struct post_columns post_columns_find(const struct stream *in, const char *prefix)
{
    uint32_t raw = stream_column(in, "raw");

    return (struct post_columns){{
        [POST_ID] = stream_column(in, "id"),
        [POST_TEXT] = raw != NO_COLUMN ? raw : stream_column(in, "text"),
        [POST_NOTE] = prediction_column(in, prefix, "note"),
        [POST_REASONS] = prediction_column(in, prefix, "reasons"),
    }};
}

void post_read(struct shown_post *post, const struct stream *in, const struct post_columns *columns,
               const struct prediction *prediction)
{
    struct buffer scratch = {0};

    post->prediction = *prediction;
    post->row = in->line_number - 1;
    for (int field = 0; field < POST_FIELDS; field++) {
        uint32_t column = columns->fields[field];
        struct span text = column != NO_COLUMN ? cell_text(in->cells[column], &scratch) : SPAN("");

        /* One character more than is shown tells post_put that there was more. */
        buffer_put(&post->fields[field], clip_text(text, TEXT_BYTES + 4));
    }
    buffer_free(&scratch);
}

/* "idiota=+0.42 lf.topics.food=-0.1 (rest)=+0.03", as svmpredict --explain writes it. */
static struct reasons parse_reasons(struct span rest)
{
    struct reasons reasons = {0};

    while (reasons.count < MAX_REASONS && reason_take(&rest, &reasons.items[reasons.count]))
        reasons.count += fabs(reasons.items[reasons.count].weight) >= LEAST_WEIGHT;
    return reasons;
}

static const char *colour_of(bool aggressive)
{
    return aggressive ? "hot" : "cool";
}

/* A reason writes the spaces of "p u t o" as underscores, and without umustats is in lower case. */
static bool starts_with_name(struct span text, struct span name)
{
    while (name.len > 0 && text.len > 0) {
        struct rune typed = utf8_decode(text.data, span_end(text));
        struct rune named = utf8_decode(name.data, span_end(name));

        if (typed.len != named.len
            || (named.code != typed.code
                && named.code != (typed.code == ' ' ? '_' : character_lower(typed.code))))
            return false;
        text = span_after(text, typed.len);
        name = span_after(name, named.len);
    }
    return name.len == 0;
}

/* The strong reason, if any, that names whole tokens from this one on. */
static const struct reason *reason_at(const struct reasons *reasons, const struct tokens *tokens,
                                      size_t first)
{
    const struct token *token = &tokens->items[first], *last = &tokens->items[tokens->count - 1];
    struct span rest = span_between(token->text.data, span_end(last->text));

    for (size_t i = 0; i < reasons->count; i++) {
        const struct reason *reason = &reasons->items[i];

        if (fabs(reason->weight) < MARKED_SHARE * fabs(reasons->items[0].weight)
            || !starts_with_name(rest, reason->name))
            continue;
        for (const struct token *end = token; end <= last; end++)
            if (span_end(end->text) == rest.data + reason->name.len)
                return reason;
    }
    return NULL;
}

static void put_marked_text(struct buffer *page, struct span text, const struct reasons *reasons)
{
    struct tokens tokens = {.most = POST_MAX_TOKENS};
    const char *done = text.data;

    tokenize(text, &tokens);
    for (size_t i = 0; i < tokens.count; i++) {
        const char *start = tokens.items[i].text.data;
        const struct reason *reason = start >= done ? reason_at(reasons, &tokens, i) : NULL;

        if (reason == NULL)
            continue;
        html_put_text(page, span_between(done, start));
        done = start + reason->name.len;
        buffer_printf(page, "<mark class=\"%s\">", colour_of(reason->weight > 0));
        html_put_text(page, span_between(start, done));
        buffer_puts(page, "</mark>");
    }
    html_put_text(page, span_between(done, span_end(text)));
    tokens_free(&tokens);
}

static void put_detail(struct buffer *page, const char *before, struct span value)
{
    buffer_printf(page, "<span>%s<bdi>", before);
    html_put_clipped(page, value, NAME_BYTES);
    buffer_puts(page, "</bdi>");
}

static void put_details(struct buffer *page, const struct shown_post *post,
                        const struct reasons *reasons)
{
    if (post->fields[POST_ID].len > 0)
        put_detail(page, "id ", buffer_span(&post->fields[POST_ID]));
    else
        buffer_printf(page, "<span>row %zu", post->row);
    buffer_puts(page, "</span>");
    if (post->fields[POST_NOTE].len > 0) {
        put_detail(page, "<b>note</b> ", buffer_span(&post->fields[POST_NOTE]));
        buffer_puts(page, "</span>");
    }
    for (size_t i = 0; i < reasons->count; i++) {
        const struct reason *reason = &reasons->items[i];

        put_detail(page, "", reason->name);
        buffer_printf(page, " <b class=\"%s\">%+.2f</b></span>", colour_of(reason->weight > 0),
                      reason->weight);
    }
}

void post_put(struct buffer *page, const struct shown_post *post, bool has_probability)
{
    struct reasons reasons = parse_reasons(buffer_span(&post->fields[POST_REASONS]));
    struct span text = buffer_span(&post->fields[POST_TEXT]);

    buffer_printf(page, "<li><b class=\"rank %s\">", colour_of(post->prediction.flagged));
    if (has_probability) /* rounding must not claim certainty */
        buffer_printf(page, "%.1f%%", fmin(100 * post->prediction.rank, 99.9));
    else
        buffer_printf(page, "%.3g", post->prediction.rank);
    buffer_puts(page, "</b><div><p class=\"text\" lang=\"es\">");
    put_marked_text(page, clip_text(text, TEXT_BYTES), &reasons);
    buffer_printf(page, "%s</p><p class=\"why\">", text.len > TEXT_BYTES ? "…" : "");
    put_details(page, post, &reasons);
    buffer_puts(page, "</p></div></li>\n");
}

void post_free(struct shown_post *post)
{
    for (int field = 0; field < POST_FIELDS; field++)
        buffer_free(&post->fields[field]);
}
