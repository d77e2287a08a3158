/* cmocka with the headers it needs first, and helpers that several tests share. */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/error.h"
#include "common/base/span.h"

/* The path of a file that holds these bytes until the next call. */
const char *scratch_file(struct span contents);

void assert_span(struct span actual, const char *expected);

/* The error's message contains `expected`. */
void assert_says(const struct error *err, const char *expected);

#endif
