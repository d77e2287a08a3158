#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/file.h"

static char path[] = "/tmp/bronca-test-XXXXXX";

static void remove_scratch_file(void)
{
    unlink(path);
}

const char *scratch_file(struct span contents)
{
    if (span_ends(span_of(path), "XXXXXX")) {
        close(mkstemp(path));
        atexit(remove_scratch_file);
    }
    /* A new file each time, since the last one may still be mapped. */
    unlink(path);
    FILE *file = fopen(path, "wx");

    assert_non_null(file);
    assert_true(write_fully(fileno(file), contents));
    fclose(file);
    return path;
}

void assert_span(struct span actual, const char *expected)
{
    if (!span_is(actual, expected))
        fail_msg("\"%.*s\" is not \"%s\"", (int)actual.len, actual.data, expected);
}

void assert_says(const struct error *err, const char *expected)
{
    if (strstr(err->message, expected) == NULL)
        fail_msg("\"%s\" does not say \"%s\"", err->message, expected);
}
