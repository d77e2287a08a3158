/* The stream in the forms that other tools read. See tsvexport(1). */
#ifndef COMMON_FORMATS_EXPORT_EXPORT_H
#define COMMON_FORMATS_EXPORT_EXPORT_H

#include "common/bytes/output.h"
#include "common/formats/stream/stream.h"

enum export_form { EXPORT_CSV, EXPORT_JSONL, EXPORT_ARFF, EXPORT_LIBSVM, EXPORT_TSV };

#define EXPORT_FORM_NAMES "csv|jsonl|arff|libsvm|tsv"

struct export_options {
    int form;                /* an enum export_form */
    const char *columns;     /* NULL for all */
    const char *label_names; /* "HARMLESS,AGGRESSIVE", or NULL */
    bool no_header;
    bool exact;
    bool byte_order_mark;
};

/* Whether label_names is two different names, neither empty. */
bool export_label_names_valid(const char *label_names);

MUST_USE bool export_stream(struct stream *in, const struct export_options *options,
                            struct output *out, struct error *err);

#endif
