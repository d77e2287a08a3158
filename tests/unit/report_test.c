#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/tools/report/marks.h"
#include "common/tools/report/shortlist.h"
#include "tests/unit/support.h"

/* A post is kept exactly when fewer than `limit` others come before it. */
static void shortlist_keeps_what_a_full_sort_would(void **state)
{
    enum { POSTS = 200 };
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < 100; trial++) {
        struct shortlist list = {.limit = 1 + random_below(&random, 40)};
        double priorities[POSTS];

        for (size_t row = 0; row < POSTS; row++) {
            priorities[row] = (double)random_below(&random, 1 + trial);
            if (shortlist_offer(&list, priorities[row])) {
                struct shown_post *post = allocate(1, sizeof *post);

                post->row = row;
                shortlist_add(&list, priorities[row], post);
            }
        }
        shortlist_trim(&list);
        assert_int_equal(list.count, list.limit);
        for (size_t place = 0; place < list.count; place++) {
            size_t row = list.items[place].post->row, ahead = 0;

            for (size_t other = 0; other < POSTS; other++)
                ahead += priorities[other] > priorities[row]
                    || (priorities[other] == priorities[row] && other < row);
            assert_int_equal(ahead, place);
        }
        shortlist_free(&list);
    }
}

enum { CHARACTERS = 20, UNMARKED = 9 };

static const char *const TYPED[] = {"a", "ñ", "😀", "<", "&", "\xFF"};
static const char *const WRITTEN[] = {"a", "ñ", "😀", "&lt;", "&amp;", "\uFFFD"};

/* Writes some spans, which may overlap or pass the end, and the tone that each character is due. */
static void draw_spans(struct random *random, struct buffer *spans, unsigned tones[CHARACTERS])
{
    static const char *const worst_first[] = {"threat", "sexual", "identity", "insult"};

    for (size_t i = 0; i < CHARACTERS; i++)
        tones[i] = UNMARKED;
    for (size_t count = random_below(random, 6); count > 0; count--) {
        size_t start = random_below(random, CHARACTERS + 2), end = start + random_below(random, 8);
        unsigned tone = random_below(random, COUNT_OF(worst_first));

        buffer_printf(spans, "%zu-%zu:%s ", start, end, worst_first[tone]);
        for (size_t i = start; i < end && i < CHARACTERS; i++)
            tones[i] = tone < tones[i] ? tone : tones[i];
    }
}

/* Passes over tags, and keeps track of the open mark's tone. */
static void skip_tags(struct span *html, unsigned *tone)
{
    while (span_starts(*html, "<")) {
        struct span tag = span_cut(html, '>');

        *tone = span_starts(tag, "<mark") ? (unsigned)tag.data[strlen("<mark class=\"t")] - '0'
                                          : UNMARKED;
    }
}

static void every_character_is_written_under_its_worst_span(void **state)
{
    struct task task = {0};
    const struct subject subject = {.task = &task};
    struct random random = {2};

    (void)state;
    task_add_head(&task, SPAN(""), NULL);
    for (int trial = 0; trial < 2000; trial++) {
        struct buffer text = {0}, spans = {0}, out = {0};
        unsigned kinds[CHARACTERS], tones[CHARACTERS], tone = UNMARKED;

        for (size_t i = 0; i < CHARACTERS; i++)
            buffer_puts(&text, TYPED[kinds[i] = random_below(&random, COUNT_OF(TYPED))]);
        draw_spans(&random, &spans, tones);

        const struct shown_post post = {.fields = {[POST_TEXT] = buffer_span(&text),
                                                   [POST_SPANS] = buffer_span(&spans),
                                                   [POST_REASONS] = SPAN("")}};

        put_marked_text((struct page){.out = &out}, &subject, &post, false);

        struct span html = buffer_span(&out);

        for (size_t i = 0; i < CHARACTERS; i++) {
            skip_tags(&html, &tone);
            assert_true(span_starts(html, WRITTEN[kinds[i]]));
            assert_int_equal(tone, tones[i]);
            html = span_after(html, strlen(WRITTEN[kinds[i]]));
        }
        assert_span(html, tone != UNMARKED ? "</mark></p>" : "</p>");
        buffer_free(&text);
        buffer_free(&spans);
        buffer_free(&out);
    }
    task_free(&task);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortlist_keeps_what_a_full_sort_would),
        cmocka_unit_test(every_character_is_written_under_its_worst_span),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
