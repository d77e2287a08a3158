#include "common/formats/xlsx/xml.h"

#include <expat.h>

#include "common/base/notice.h"
#include "common/bytes/unpack.h"

/* Excel allows a cell 32,767 characters. */
enum { MAX_DEPTH = 64, MAX_ITEM = 4 * 1024 * 1024 };

static const char *without_prefix(const char *name)
{
    for (const char *at = name; *at != '\0'; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; attributes[0] != NULL; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

void xml_object(struct xml *xml, const char *objection)
{
    if (xml->objection == NULL)
        xml->objection = objection;
    XML_StopParser(xml->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    struct xml *xml = context;

    xml->unanswered = 0;
    if (++xml->depth > MAX_DEPTH)
        xml_object(xml, "elements nested over 64 deep");
    else
        xml->open(xml, without_prefix(name), attributes);
}

static void on_close(void *context, const char *name)
{
    struct xml *xml = context;

    xml->depth--;
    xml->text = NULL;
    if (xml->close != NULL && xml->objection == NULL)
        xml->close(xml, without_prefix(name));
}

static void on_text(void *context, const char *text, int len)
{
    struct xml *xml = context;

    if (xml->text == NULL)
        return;
    buffer_append(xml->text, text, (size_t)len);
    if (xml->text->len > MAX_ITEM)
        xml_object(xml, "a cell of over 4 MiB");
}

/* No workbook has one, and its entities could expand without end. */
static void on_doctype(void *xml, const char *name, const char *system, const char *public,
                       int subset)
{
    (void)name, (void)system, (void)public, (void)subset;
    xml_object(xml, "a DOCTYPE");
}

bool xml_start(struct xml *xml, struct bytes *workbook, struct span part, struct error *err)
{
    xml->file = workbook;
    xml->parser = XML_ParserCreate(NULL);
    if (xml->parser == NULL)
        give_up("out of memory");
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_open, on_close);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    return unpacker_select(workbook->unpacker, part, err);
}

bool xml_feed(struct xml *xml, struct error *err)
{
    if (!unpacker_fill(xml->file->unpacker, &xml->block, err))
        return false;

    struct span block = source_unread(&xml->block);

    xml->block.taken += block.len;
    /* Expat keeps an unfinished tag in memory, and scans it again with each block. */
    if ((xml->unanswered += block.len) > 2 * MAX_ITEM)
        xml->objection = "a tag of over 8 MiB";
    else if (XML_Parse(xml->parser, block.data, (int)block.len, xml->block.ended) == XML_STATUS_OK)
        return true;
    return error_at(err, xml->file->name, 0, "a damaged workbook (%s); save it again, or as CSV",
                    xml->objection != NULL ? xml->objection
                                           : XML_ErrorString(XML_GetErrorCode(xml->parser)));
}

void xml_free(struct xml *xml)
{
    XML_ParserFree(xml->parser);
    buffer_free(&xml->block.block);
}

bool xml_read(struct xml *xml, struct bytes *workbook, struct span part, struct error *err)
{
    bool ok = xml_start(xml, workbook, part, err);

    while (ok && !xml->block.ended)
        ok = xml_feed(xml, err);
    xml_free(xml);
    return ok;
}
