#include <pthread.h>

#include "common/base/buffer.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "include/bronca.h"
#include "tests/unit/support.h"

enum { NTHREADS = 8, NPOSTS = 200 };

static char *random_post(struct random *random)
{
    static const char *const words[] = {
        "eres", "un", "idiota", "p u t o", "gracias", "te",       "voy", "a",  "matar",
        "@ana", "no", "😡",      "pnd3jo",  "holaaa",  "#YaBasta", ".",   "\\", "qué"};
    struct buffer text = {0};

    for (size_t count = random_below(random, 50); count > 0; count--)
        buffer_printf(&text, "%s ", words[random_below(random, COUNT_OF(words))]);
    buffer_string(&text);
    return text.data;
}

struct job {
    const struct bronca_model *model;
    const char *const *posts;
    size_t together;
    struct buffer transcript;
    pthread_t thread;
};

static void transcribe(struct buffer *out, const struct bronca_result *result, size_t nheads)
{
    for (const struct bronca_answer *answer = result->answers; answer < result->answers + nheads;
         answer++) {
        buffer_printf(out, "%zu %a %a", answer->prediction, answer->probability, answer->score);
        for (size_t i = 0; i < answer->nreasons; i++)
            buffer_printf(out, " %s %a", answer->reasons[i].name, answer->reasons[i].weight);
    }
    buffer_printf(out, " %s\n", result->note);
}

static void *classify_all(void *argument)
{
    struct job *job = argument;
    struct bronca_context *context = bronca_context_open(job->model, BRONCA_EXPLAIN);

    for (size_t done = 0; done < NPOSTS; done += job->together) {
        size_t count = NPOSTS - done < job->together ? NPOSTS - done : job->together;
        bool ok = bronca_classify(context, job->posts + done, NULL, count, NULL);

        for (size_t i = 0; ok && i < count; i++)
            transcribe(&job->transcript, bronca_result(context, i), bronca_head_count(job->model));
    }
    bronca_context_close(context);
    return NULL;
}

static void eight_threads_share_a_model_and_agree_whatever_the_batch(void **state)
{
    struct random random = {1};
    char *posts[NPOSTS];
    struct job jobs[NTHREADS];

    for (size_t i = 0; i < NPOSTS; i++)
        posts[i] = random_post(&random);
    for (size_t i = 0; i < NTHREADS; i++) {
        jobs[i] = (struct job){*state, (const char *const *)posts, .together = 1 + 9 * i};
        assert_int_equal(pthread_create(&jobs[i].thread, NULL, classify_all, &jobs[i]), 0);
    }
    for (size_t i = 0; i < NTHREADS; i++)
        pthread_join(jobs[i].thread, NULL);
    assert_non_null(strstr(buffer_string(&jobs[0].transcript), " idiota "));
    for (size_t i = NTHREADS; i-- > 0;) {
        assert_span(buffer_span(&jobs[i].transcript), buffer_string(&jobs[0].transcript));
        buffer_free(&jobs[i].transcript);
    }
    for (size_t i = 0; i < NPOSTS; i++)
        free(posts[i]);
}

static void a_bad_text_is_an_error_and_the_context_lives_on(void **state)
{
    struct bronca_context *context = bronca_context_open(*state, 0);
    const char *texts[] = {"eres un idiota", "", "mal \xff", NULL};
    struct bronca_error error;

    assert_false(bronca_classify(context, texts, NULL, 3, &error));
    assert_non_null(strstr(error.message, "text 2 is not UTF-8"));
    assert_null(bronca_result(context, 0));
    assert_false(bronca_classify(context, texts + 3, NULL, 1, NULL));
    assert_false(bronca_classify(context, texts, &(size_t){BRONCA_MAX_TEXT + 1}, 1, &error));
    assert_true(bronca_classify(context, texts, (size_t[]){14, 0, 3}, 3, &error));
    assert_int_equal(bronca_result(context, 0)->answers[0].prediction, 1);
    assert_string_equal(bronca_result(context, 1)->note, "empty");
    assert_int_equal(bronca_result(context, 2)->answers[0].nreasons, 0);
    assert_null(bronca_result(context, 3));
    bronca_context_close(context);
}

static void a_bad_model_is_an_error(void **state)
{
    struct bronca_error error;

    assert_null(bronca_open(&(struct bronca_options){.model = "/proc/self/exe"}, &error));
    assert_non_null(strstr(error.message, "of an unknown kind"));
    assert_null(bronca_open(&(struct bronca_options){.lexicons = "/no/such/folder"}, NULL));
    assert_string_equal(bronca_head_name(*state, 0), "");
    assert_null(bronca_head_name(*state, bronca_head_count(*state)));
    assert_null(bronca_class_name(*state, 0, 0));
}

static int open_model(void **state)
{
    *state = bronca_open(&(struct bronca_options){.fast = true}, NULL);
    return *state == NULL;
}

static int close_model(void **state)
{
    bronca_close(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_threads_share_a_model_and_agree_whatever_the_batch),
        cmocka_unit_test(a_bad_text_is_an_error_and_the_context_lives_on),
        cmocka_unit_test(a_bad_model_is_an_error),
    };
    return cmocka_run_group_tests(tests, open_model, close_model);
}
