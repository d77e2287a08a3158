#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/archive.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "tests/unit/support.h"

static const struct archive_kind KIND = {"a test model", 1, "make another", false};
static const float WEIGHTS[] = {1, 2, 3};

static struct buffer saved_bytes(const struct archive_kind *kind)
{
    const char *path = scratch_file(SPAN("old"));
    struct archive_writer writer = {0};
    struct error err = {0};
    struct buffer copy = {0};
    struct span bytes;

    archive_add(&writer, "weights", WEIGHTS, sizeof WEIGHTS);
    assert_true(archive_save(&writer, kind, path, &err));
    assert_true(file_map(path, &bytes, &err));
    buffer_put(&copy, bytes);
    file_unmap(bytes);
    return copy;
}

static void assert_refused(struct span bytes, const char *message)
{
    struct archive archive;
    struct error err = {0};

    assert_false(archive_open(&archive, &KIND, scratch_file(bytes), &err));
    assert_says(&err, message);
}

static void gives_back_its_sections(void **state)
{
    struct buffer bytes = saved_bytes(&KIND);
    struct archive archive;
    struct error err = {0};

    (void)state;
    assert_true(archive_open(&archive, &KIND, scratch_file(buffer_span(&bytes)), &err));
    assert_memory_equal(archive_exactly(&archive, "weights", 4, 3, &err), WEIGHTS, sizeof WEIGHTS);
    assert_null(archive_exactly(&archive, "weights", 4, 2, &err));
    assert_null(archive_exactly(&archive, "bias", 4, 1, &err));
    archive_close(&archive);
    buffer_free(&bytes);
}

static void refuses_every_cut_and_every_changed_bit(void **state)
{
    struct buffer bytes = saved_bytes(&KIND);

    (void)state;
    for (size_t at = 0; at < bytes.len; at++) {
        assert_refused((struct span){bytes.data, at}, "make another");
        for (int bit = 1; bit < 256; bit <<= 1) {
            bytes.data[at] ^= bit;
            assert_refused(buffer_span(&bytes), "bronca-test");
            bytes.data[at] ^= bit;
        }
    }
    buffer_free(&bytes);
}

static void says_what_it_found_instead(void **state)
{
    struct buffer newer = saved_bytes(&(struct archive_kind){.name = KIND.name, .version = 99});
    struct buffer other = saved_bytes(&(struct archive_kind){.name = "a tagger", .version = 1});

    (void)state;
    assert_refused(buffer_span(&newer), "version 99, but this program reads up to version 1");
    assert_refused(buffer_span(&other), "this is a tagger, not a test model");
    assert_refused(SPAN("2 2\na 3 4\n"), "this is a fastText .vec file");
    buffer_free(&newer);
    buffer_free(&other);
}

static void a_kill_while_writing_leaves_the_old_file_and_no_other(void **state)
{
    const char *path = scratch_file(SPAN("old"));
    struct error err = {0};
    struct replacement file;
    struct span contents;
    int status = 0;

    (void)state;
    if (fork() == 0) {
        if (replacement_open(&file, path, &err) && replacement_write(&file, SPAN("new"), &err))
            raise(SIGKILL);
        _exit(EXIT_FAILURE);
    }
    wait(&status);
    assert_true(WIFSIGNALED(status));
    assert_true(file_map(path, &contents, &err));
    assert_true(span_is(contents, "old"));
    file_unmap(contents);

    assert_true(replacement_open(&file, path, &err));
    bool has_nameless_files = file.nameless;

    assert_false(replacement_close(&file, false, &err));
    if (!has_nameless_files)
        skip();

    char *strays = string_printf("%s?*", path);
    glob_t found;

    assert_int_equal(glob(strays, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    free(strays);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_back_its_sections),
        cmocka_unit_test(refuses_every_cut_and_every_changed_bit),
        cmocka_unit_test(says_what_it_found_instead),
        cmocka_unit_test(a_kill_while_writing_leaves_the_old_file_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
