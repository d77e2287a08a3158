/* One XML part of a workbook, parsed by Expat a block at a time. Names come without prefixes. */
#ifndef COMMON_FORMATS_XLSX_XML_H
#define COMMON_FORMATS_XLSX_XML_H

#include "common/bytes/bytes.h"

/* Zeroed but for the first three, it is ready. Handlers get the struct itself. */
struct xml {
    void (*open)(struct xml *xml, const char *name, const char **attributes);
    void (*close)(struct xml *xml, const char *name); /* may be NULL */
    void *context;
    struct buffer *text; /* where handlers want character data to go, or NULL */

    struct bytes *file;
    struct XML_ParserStruct *parser;
    struct source block;
    size_t depth, unanswered;
    const char *objection;
};

MUST_USE bool xml_start(struct xml *xml, struct bytes *workbook, struct span part,
                        struct error *err);

/* Parses one more block. After the last, block.ended is set. */
MUST_USE bool xml_feed(struct xml *xml, struct error *err);

/* Accepts one that was not started. */
void xml_free(struct xml *xml);

/* All three, for a whole part. */
MUST_USE bool xml_read(struct xml *xml, struct bytes *workbook, struct span part,
                       struct error *err);

/* For handlers: "" if there is no such attribute; a way to stop with a message. */
const char *xml_attribute(const char **attributes, const char *name);
void xml_object(struct xml *xml, const char *objection);

#endif
