#include "common/tools/report/marks.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/tokenize.h"
#include "common/language/text/unicode.h"

enum { MAX_REASONS = 6, MAX_MARKS_SHOWN = 100 };

/* Words that weigh less than this share of the strongest word are not marked. */
static const double MARKED_SHARE = 0.4;
static const double LEAST_WEIGHT = 0.005; /* less would read 0.00 */

struct reasons {
    struct reason items[MAX_REASONS];
    size_t count;
};

struct page_mark {
    size_t start, end;    /* in code points */
    struct span category; /* empty for a reason */
    unsigned tone;
    bool is_against;
};

struct marks {
    struct page_mark items[MAX_MARKS_SHOWN];
    size_t count;
};

/* "0-12:insult 20-31:threat". An entry in another form marks nothing. */
static void mark_spans(struct marks *marks, const struct subject *subject, struct span rest)
{
    while (rest.len > 0 && marks->count < MAX_MARKS_SHOWN) {
        struct span category = span_cut(&rest, ' '), to = span_cut(&category, ':');
        struct span from = span_cut(&to, '-');
        double start, end;

        if (parse_number(from, &start) && parse_number(to, &end) && start < end
            && start < POST_TEXT_BYTES)
            marks->items[marks->count++] =
                (struct page_mark){(size_t)start, (size_t)fmin(end, POST_TEXT_BYTES), category,
                                   tone_of_label(subject, category), false};
    }
}

static struct reasons parse_reasons(struct span rest)
{
    struct reasons reasons = {0};

    while (reasons.count < MAX_REASONS && reason_take(&rest, &reasons.items[reasons.count]))
        reasons.count += fabs(reasons.items[reasons.count].weight) >= LEAST_WEIGHT;
    return reasons;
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

/* Whether a reason names whole tokens from this one on, and more than punctuation. */
static bool names_tokens(const struct reason *reason, const struct tokens *tokens, size_t first)
{
    const struct token *token = &tokens->items[first], *last = &tokens->items[tokens->count - 1];
    struct span rest = span_between(token->text.data, span_end(last->text));
    bool says_something = false;

    if (!starts_with_name(rest, reason->name))
        return false;
    for (; token <= last && token->text.data < rest.data + reason->name.len; token++) {
        says_something |= token->kind != TOKEN_PUNCTUATION && token->kind != TOKEN_SYMBOL;
        if (span_end(token->text) == rest.data + reason->name.len)
            return says_something;
    }
    return false;
}

/* Valid or not, as put_runs counts them. */
static size_t count_characters(struct span text)
{
    size_t count = 0;

    for (; text.len > 0; count++)
        text = span_after(text, utf8_decode(text.data, span_end(text)).len);
    return count;
}

/* Returns whether the reason is in the text. */
static bool mark_reason(struct marks *marks, const struct reason *reason, struct span text,
                        const struct tokens *tokens, unsigned tone)
{
    size_t before = marks->count;

    for (size_t i = 0; i < tokens->count && marks->count < MAX_MARKS_SHOWN; i++) {
        if (!names_tokens(reason, tokens, i))
            continue;

        size_t start = count_characters(span_between(text.data, tokens->items[i].text.data));

        marks->items[marks->count++] = (struct page_mark){
            start, start + count_characters(reason->name), SPAN(""), tone, reason->weight < 0};
    }
    return marks->count > before;
}

static void mark_reasons(struct marks *marks, const struct reasons *reasons, struct span text,
                         unsigned tone, bool against_too)
{
    struct tokens tokens = {.most = POST_MAX_TOKENS};
    double strongest = 0;

    if (reasons->count > 0)
        tokenize(text, &tokens);
    for (size_t i = 0; i < reasons->count; i++) {
        const struct reason *reason = &reasons->items[i];

        if (reason->is_word && (reason->weight > 0 || against_too)
            && fabs(reason->weight) >= MARKED_SHARE * strongest
            && mark_reason(marks, reason, text, &tokens, tone))
            strongest = fmax(strongest, fabs(reason->weight));
    }
    tokens_free(&tokens);
}

/* Where marks overlap, the worst shows. Sets `until` to where the answer may next change. */
static const struct page_mark *mark_at(const struct marks *marks, size_t at, size_t *until)
{
    const struct page_mark *worst = NULL;

    *until = SIZE_MAX;
    for (const struct page_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        size_t edge = mark->start > at ? mark->start : mark->end;

        if (edge > at && edge < *until)
            *until = edge;
        if (mark->start <= at && at < mark->end && (worst == NULL || mark->tone < worst->tone))
            worst = mark;
    }
    return worst;
}

static void put_run(struct page page, struct span text, const struct page_mark *mark)
{
    if (mark != NULL && mark->category.len > 0) {
        buffer_printf(page.out, "<mark class=\"t%u\" title=\"", mark->tone);
        put_label_name(page, mark->category);
        buffer_puts(page.out, "\">");
    } else if (mark != NULL) {
        buffer_printf(page.out, "<mark class=\"%s\">",
                      mark->is_against ? "against" : figure_of("t%u", mark->tone).text);
    }
    page_put_text(page, text);
    buffer_puts(page.out, mark != NULL ? "</mark>" : "");
}

static void put_runs(struct page page, struct span text, const struct marks *marks)
{
    const struct page_mark *open = NULL;
    const char *start = text.data;

    for (size_t at = 0, until = 0; text.len > 0 && until != SIZE_MAX; at++) {
        const struct page_mark *mark = at == until ? mark_at(marks, at, &until) : open;

        if (mark != open) {
            put_run(page, span_between(start, text.data), open);
            start = text.data;
            open = mark;
        }
        text = span_after(text, utf8_decode(text.data, span_end(text)).len);
    }
    put_run(page, span_between(start, span_end(text)), open);
}

static void put_weights(struct page page, const struct reasons *reasons)
{
    buffer_puts(page.out, "<p class=\"weights\">");
    for (const struct reason *reason = reasons->items; reason < reasons->items + reasons->count;
         reason++) {
        buffer_puts(page.out, "<span><bdi>");
        page_put_clipped(page, reason->name, NAME_BYTES);
        buffer_printf(page.out, "</bdi> <b%s>%+.2f</b></span>",
                      reason->weight < 0 ? " class=\"against\"" : "", reason->weight);
    }
    buffer_puts(page.out, "</p>");
}

void put_marked_text(struct page page, const struct subject *subject, const struct shown_post *post,
                     bool with_weights)
{
    struct span text = post->fields[POST_TEXT];
    struct reasons reasons = parse_reasons(post->fields[POST_REASONS]);
    struct marks marks;

    marks.count = 0;
    mark_spans(&marks, subject, post->fields[POST_SPANS]);
    if (marks.count == 0)
        mark_reasons(&marks, &reasons, text,
                     tone_of_label(subject, span_of(subject->task->heads[post->head].name)),
                     with_weights);
    buffer_puts(page.out, "<p class=\"text\" lang=\"es\">");
    put_runs(page, text, &marks);
    buffer_puts(page.out, post->is_cut ? "…</p>" : "</p>");
    if (with_weights && reasons.count > 0)
        put_weights(page, &reasons);
}
