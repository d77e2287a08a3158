/* Whatever texts a program writes as CSV, quoted TSV or JSON, the reader gives them back.
 * The files are long enough for records and characters to straddle its blocks. */
#include <zlib.h>

#include "common/base/quote.h"
#include "common/base/random.h"
#include "common/formats/records/reader.h"
#include "tests/unit/support.h"

enum { NRECORDS = 12000 };

static struct span random_text(struct random *random, struct buffer *text)
{
    static const char *const pieces[] = {"hola", " ",  ",", ";", "\"", "\"\"",  "\n",
                                         "\r\n", "\\", "ñ", "😀", "{",  "texto", "0"};

    text->len = 0;
    for (size_t count = random_below(random, 24); count > 0; count--)
        buffer_puts(text, pieces[random_below(random, COUNT_OF(pieces))]);
    return buffer_span(text);
}

struct form {
    const char *header, *before_id, *before_text, *end;
    void (*quote)(struct buffer *out, struct span text);
    const char *footer; /* for a document, whose records are parted by commas */
};

static struct buffer write_records(struct form form)
{
    struct random random = {1};
    struct buffer file = {0}, text = {0};

    buffer_puts(&file, form.header);
    for (size_t id = 0; id < NRECORDS; id++) {
        buffer_printf(&file, "%s%zu%s", form.before_id, id, form.before_text);
        form.quote(&file, random_text(&random, &text));
        buffer_puts(&file, form.end);
        if (form.footer != NULL)
            buffer_puts(&file, id + 1 < NRECORDS ? "," : form.footer);
    }
    buffer_free(&text);
    return file;
}

static void assert_read_back(const char *path, const char *encoding, size_t piece_values)
{
    const struct input_options options = {.encoding = encoding, .piece_values = piece_values};
    struct random random = {1};
    struct buffer text = {0};
    struct error err = {0};
    struct input *in = reader_open(path, &options, NULL, &err);

    assert_non_null(in);
    for (size_t id = 0; id < NRECORDS; id++) {
        random_text(&random, &text);
        assert_int_equal(reader_next(in, &err), READ_RECORD);
        assert_span(in->cells[in->roles.column[COLUMN_TEXT]], buffer_string(&text));
    }
    assert_int_equal(reader_next(in, &err), READ_END);
    reader_close(in);
    buffer_free(&text);
}

static const struct form FORMS[] = {
    {"id,text\n", "", ",", "\n", .quote = quote_csv},
    {"id;text;label\r\n", "", ";", ";1\r\n", .quote = quote_csv},
    {"id\ttext\n", "", "\t", "\n", .quote = quote_csv},
    {"id\ttext\tlabel\r\n", "", "\t", "\t0\r\n", .quote = quote_csv},
    {"", "{\"id\":", ",\"text\":", "}\n", .quote = quote_json},
    {"[\n", "{\"id\":", ",\"text\":", "}\n", quote_json, "]"},
    {"{\n\"a\":[1],\"b\":{\"c\":[", "{\"id\":", ",\"text\":", "}", quote_json, "]},\"d\":0}"},
};

static void every_form_gives_back_its_texts(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        struct buffer file = write_records(FORMS[i]);
        const char *path = scratch_file(buffer_span(&file));

        assert_read_back(path, NULL, 0);
        if (FORMS[i].footer != NULL)
            assert_read_back(path, NULL, 10);
        buffer_free(&file);
    }
}

static void so_does_a_file_that_is_unpacked_and_converted(void **state)
{
    struct buffer file = write_records(FORMS[0]);
    const char *path = scratch_file(SPAN(""));
    gzFile packed = gzopen(path, "wb1");

    (void)state;
    assert_int_equal(gzwrite(packed, file.data, (unsigned)file.len), file.len);
    assert_int_equal(gzclose(packed), Z_OK);
    assert_read_back(path, "UTF-8", 0);
    buffer_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_back_its_texts),
        cmocka_unit_test(so_does_a_file_that_is_unpacked_and_converted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
