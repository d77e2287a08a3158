#include "common/tools/report/post.h"

#include <math.h>

#include "common/base/memory.h"

struct shown_post *post_copy(const struct subject *subject, size_t head, bool with_reasons)
{
    const struct result *result = &subject->verdicts.result;
    size_t choices_size = subject->task->nheads * sizeof *result->choices;
    size_t size = sizeof(struct shown_post) + choices_size;
    struct buffer scratch[POST_FIELDS] = {{0}};
    struct shown_post model = {
        .row = subject->in->line_number - 1, .head = head, .note = result->note};

    for (int field = 0; field < POST_FIELDS; field++) {
        bool wanted = field != POST_REASONS || with_reasons;

        model.fields[field] =
            wanted ? subject_text(subject, head, field, &scratch[field]) : SPAN("");
        size += model.fields[field].len;
    }

    struct shown_post *post = allocate(1, size);
    char *room = (char *)post->choices + choices_size;

    *post = model;
    post->size = size;
    post->is_cut = post->fields[POST_TEXT].len > POST_TEXT_BYTES;
    memcpy(post->choices, result->choices, choices_size);
    for (int field = 0; field < POST_FIELDS; field++) {
        post->fields[field].data = memcpy(room, model.fields[field].data, model.fields[field].len);
        room += model.fields[field].len;
        buffer_free(&scratch[field]);
    }
    return post;
}

void post_put_rank(struct page page, const struct subject *subject, const struct shown_post *post)
{
    if (!isfinite(post->rank))
        buffer_puts(page.out, "<b class=\"rank\">–</b>");
    else if (subject_has_probability(subject, post->head)) /* rounding must not claim certainty */
        buffer_printf(page.out, "<b class=\"rank\">%.1f%%</b>", fmin(100 * post->rank, 99.9));
    else
        buffer_printf(page.out, "<b class=\"rank\">%.3g</b>", post->rank);
}

static void put_field(struct page page, const char *before, struct span value, const char *after)
{
    if (value.len == 0)
        return;
    buffer_puts(page.out, before);
    page_put_clipped(page, value, NAME_BYTES);
    buffer_puts(page.out, after);
}

/* "2026-12-01T10:02:11.5+00:00" is shown without its T, and to the minute. */
static void put_date(struct page page, struct span date)
{
    const size_t day = strlen("2026-12-01"), minute = strlen("10:02");

    if (date.len <= day + minute || date.data[4] != '-' || date.data[day] != 'T') {
        put_field(page, "<bdi>", date, "</bdi>");
        return;
    }
    put_field(page, "<bdi title=\"", date, "\">");
    put_field(page, "", (struct span){date.data, day}, " ");
    put_field(page, "", (struct span){date.data + day + 1, minute}, "</bdi>");
}

void post_put_source(struct page page, const struct shown_post *post)
{
    static const char *const notes[NNOTES] = {
        [NOTE_EMPTY] = "{empty|vacío}",
        [NOTE_NOT_SPANISH] = "{may not be Spanish|quizá no es español}",
        [NOTE_ERROR] = "{unreadable: no verdict|ilegible: sin veredicto}"};

    put_field(page, "<bdi class=\"author\">", post->fields[POST_AUTHOR], "</bdi>");
    put_date(page, post->fields[POST_DATE]);
    put_field(page, "<bdi>id ", post->fields[POST_ID], "</bdi>");
    if (post->fields[POST_ID].len == 0)
        page_say(page, "<span>{row|fila} %zu</span>", post->row);
    if (notes[post->note] != NULL)
        page_say(page, "<em>%s</em>", notes[post->note]);
    if (post->is_cut)
        page_say(page,
                 "<em>{too long: only its start is here|muy largo: solo está el inicio}</em>");
}
