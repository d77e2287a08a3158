#include "common/formats/terminal/display.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/learning/core/moderation.h"

static const char RAISING[] = "\033[1;31m", LOWERING[] = "\033[32m", RESET[] = "\033[0m";

/* A smaller share of the score is not worth the reader's eye. */
static const double NOTABLE = 0.1;

enum { INDENT = sizeof "aggressive 0.97  " - 1 };

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");

    return refusal == NULL || refusal[0] == '\0';
}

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
        buffer_puts(out, RESET);
}

static const char *style_for(double weight, bool colour)
{
    if (!colour || fabs(weight) < NOTABLE)
        return NULL;
    return weight > 0 ? RAISING : LOWERING;
}

static void put_highlighted(struct buffer *out, const struct post *post, const double *shares,
                            bool colour)
{
    struct span *places = allocate(post->ntokens, sizeof *places);
    const char *done = post->raw.data;

    post_locate(post, places);
    for (size_t i = 0; i < post->ntokens; i++) {
        if (places[i].len == 0)
            continue;
        put_text(out, span_between(done, places[i].data), NULL);
        put_text(out, places[i], style_for(shares[i], colour));
        done = span_end(places[i]);
    }
    put_text(out, span_between(done, span_end(post->raw)), NULL);
    free(places);
}

static void put_reasons(struct buffer *out, const struct explanation *explanation, bool colour)
{
    for (size_t i = 0; i < explanation->nreasons; i++) {
        const struct reason *reason = &explanation->reasons[i];

        buffer_puts(out, "  ");
        put_text(out, reason->name, style_for(reason->weight, colour));
        buffer_printf(out, " %+.2f", reason->weight);
    }
}

static void put_answer(struct buffer *out, const struct head *head, const struct result *result,
                       uint32_t choice, bool colour)
{
    bool binary = head_is_binary(head), named = head->name[0] != '\0';
    char *answer = !binary ? string_printf("%-10s", names_get(&head->classes, choice).data)
        : named            ? string_printf("%s%-10s", choice != 0 ? "" : "not ", head->name)
                           : string_printf("%-10s", choice != 0 ? "aggressive" : "harmless");

    put_text(out, span_of(answer), colour && binary && choice != 0 ? RAISING : NULL);
    buffer_printf(out, " %.2f", result->probabilities[head_output(head, choice)]);
    free(answer);
}

void display_verdict(struct buffer *out, const struct task *task, const struct post *post,
                     const struct result *result)
{
    bool colour = wants_colour();

    if (result->note == NOTE_ERROR) {
        buffer_printf(out, "%-*s[%s]", INDENT, "no verdict", NOTE_NAMES[NOTE_ERROR]);
        return;
    }
    put_answer(out, task->heads, result, result->choices[0], colour);
    buffer_puts(out, "  ");
    put_highlighted(out, post, result->explanations[0].shares, colour);
    if (result->note != NOTE_NONE)
        buffer_printf(out, "  [%s]", NOTE_NAMES[result->note]);
    buffer_printf(out, "\n%*s", INDENT - 2, "");
    put_reasons(out, &result->explanations[0], colour);
    for (size_t h = 1; h < task->nheads; h++) {
        if (head_is_binary(&task->heads[h]) && result->choices[h] == 0)
            continue;
        buffer_putc(out, '\n');
        put_answer(out, &task->heads[h], result, result->choices[h], colour);
        put_reasons(out, &result->explanations[h], colour);
    }
}

static bool wants_spanish(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);

        if (locale != NULL && locale[0] != '\0')
            return span_starts(span_of(locale), "es");
    }
    return false;
}

static const char *category_word(uint32_t head)
{
    static const char *const spanish[NCATEGORIES] = {"insulto", "amenaza", "identidad", "sexual",
                                                     "grosería"};

    return (wants_spanish() ? spanish : CATEGORY_NAMES)[head - 1];
}

static const char *mark_style(uint32_t head)
{
    return !wants_colour() ? NULL : head == 1 + CATEGORY_PROFANITY ? "\033[33m" : RAISING;
}

static void put_marked_text(struct buffer *out, const struct post *post,
                            const struct result *result)
{
    const char *at = post->raw.data;

    for (const struct mark *mark = result->marks; mark < result->marks + result->nmarks; mark++) {
        const char *start = at > mark->text.data ? at : mark->text.data;

        if (start >= span_end(mark->text))
            continue;
        put_text(out, span_between(at, start), NULL);
        at = span_end(mark->text);
        put_text(out, span_between(start, at), mark_style(mark->head));
    }
    put_text(out, span_between(at, span_end(post->raw)), NULL);
}

void display_marked(struct buffer *out, const struct post *post, const struct result *result,
                    struct span heading)
{
    static const char *const verdicts[2][2] = {{"harmless  ", "aggressive"},
                                               {"inofensivo", "agresivo  "}};
    bool flagged = result->choices[0] != 0;

    put_text(out, span_of(verdicts[wants_spanish()][flagged]), flagged ? mark_style(0) : NULL);
    buffer_printf(out, " %.2f  ", result->probabilities[0]);
    put_text(out, heading, NULL);
    put_marked_text(out, post, result);
    if (result->note != NOTE_NONE)
        buffer_printf(out, "  [%s]", NOTE_NAMES[result->note]);
    if (result->nmarks > 0)
        buffer_printf(out, "\n%*s", INDENT, "");
    for (size_t i = 0; i < result->nmarks; i++) {
        buffer_printf(out, "%s%s: ", i > 0 ? "; " : "", category_word(result->marks[i].head));
        put_text(out, result->marks[i].text, NULL);
    }
}

void display_count(struct buffer *out, size_t nflagged, size_t nposts)
{
    if (wants_spanish())
        buffer_printf(out, "Mensajes señalados: %zu de %zu\n", nflagged, nposts);
    else
        buffer_printf(out, "%zu of %zu post%s flagged\n", nflagged, nposts, nposts == 1 ? "" : "s");
}
