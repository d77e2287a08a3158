#include "common/formats/records/document.h"

#include "common/base/bytemask.h"

/* Finds where a value ends without parsing it. It can go on when more bytes have come. */
struct skim {
    size_t most_values;
    size_t at, depth, values;
    bool in_string, ended;
};

static uint64_t marks_in(const char *block)
{
    uint64_t marks = 0;

    for (size_t i = 0; i < BYTEMASK_WIDTH; i += sizeof(byte_vector)) {
        byte_vector bytes = byte_vector_load(block + i), folded = bytes | 0x20;

        marks |= byte_vector_bits((bytes == '"') | (bytes == '\\') | (bytes == ',')
                                  | (folded == '{') | (folded == '}'))
            << i;
    }
    return marks;
}

/* Looks at the byte at skim->at, and moves past it unless the value ends before it. */
static void skim_mark(struct skim *skim, char mark)
{
    if (skim->in_string) {
        skim->at += mark == '\\' ? 2 : 1;
        skim->in_string = mark != '"';
        skim->ended = mark == '"' && skim->depth == 0;
        return;
    }
    bool opens = (mark | 0x20) == '{', closes = (mark | 0x20) == '}';

    if (skim->depth == 0 && (closes || mark == ',')) {
        skim->ended = true;
        return;
    }
    skim->at++;
    skim->in_string = mark == '"';
    skim->values += opens || mark == ',';
    skim->depth += (size_t)opens - (size_t)closes;
    /* What is nested too deep ends here, for the parser to refuse. */
    skim->ended = (closes && skim->depth == 0) || skim->depth > JSON_MAX_DEPTH;
}

static bool is_too_large(const struct skim *skim)
{
    return skim->at > RECORD_MAX || skim->values >= skim->most_values;
}

/* SOURCE_SLACK bytes follow the text. */
static void skim_over(struct skim *skim, struct span text)
{
    while (skim->at < text.len && !skim->ended && !is_too_large(skim)) {
        const size_t start = skim->at;
        const size_t end = text.len - start < BYTEMASK_WIDTH ? text.len : start + BYTEMASK_WIDTH;

        for (uint64_t marks = marks_in(text.data + start); marks != 0; marks &= marks - 1) {
            size_t at = start + (size_t)__builtin_ctzll(marks);

            if (at >= end)
                break;
            if (at < skim->at)
                continue;
            skim->at = at;
            skim_mark(skim, text.data[at]);
            if (skim->ended)
                return;
        }
        skim->at = skim->at > end ? skim->at : end;
    }
}

bool opens_document(struct span line)
{
    struct skim skim = {.most_values = PIECE_MAX_VALUES};

    line = span_trim(line);
    skim_over(&skim, line);
    /* No string holds a line end, so a line that stops inside one is a damaged record. */
    return (span_starts(line, "{") || span_starts(line, "["))
        && (is_too_large(&skim) || (!skim.ended && !skim.in_string));
}

static struct span unread(const struct input *in)
{
    return bytes_unread(in->lines.bytes);
}

/* Takes any white space, and returns the byte after it; 0 at the end. */
static char peek_mark(struct input *in)
{
    do {
        struct span rest = unread(in);
        size_t count = 0;

        while (count < rest.len && is_ascii_space(rest.data[count]))
            count++;
        lines_take(&in->lines, count);
        if (count < rest.len)
            return rest.data[count] != '\0' ? rest.data[count] : '?';
    } while (lines_read_more(&in->lines));
    return '\0';
}

static bool refuse_cut_short(struct input *in)
{
    return reader_fail(in, in->lines.number,
                       "the JSON that starts here is cut short; export or copy the file again, or "
                       "use --format jsonl if each line is a record");
}

static bool take_mark(struct input *in, char wanted)
{
    char found = peek_mark(in);

    if (found == '\0')
        return refuse_cut_short(in);
    lines_take(&in->lines, 1);
    return found == wanted
        || reader_fail(in, in->lines.number,
                       "bad JSON: `%c` where `%c` belongs; export the file again", found, wanted);
}

static bool skim_next(struct input *in, struct skim *skim)
{
    size_t most = in->options.piece_values;

    *skim = (struct skim){.most_values = most > 0 ? most : PIECE_MAX_VALUES};
    do {
        skim_over(skim, unread(in));
    } while (!skim->ended && !is_too_large(skim) && lines_read_more(&in->lines));
    return skim->ended || is_too_large(skim) || refuse_cut_short(in);
}

/* Parses and takes the value that was skimmed. */
static const struct json *parse_next(struct document *document, struct input *in,
                                     struct json_parser *parser, struct skim skim)
{
    struct span text = {unread(in).data, skim.at};
    const bool is_bare = (text.data[0] | 0x20) != '{';
    struct error fault;

    if (is_too_large(&skim)) {
        (void)reader_fail(in, in->lines.number, "a text of over %d MiB; split it",
                          RECORD_MAX >> 20);
        return NULL;
    }
    if (is_bare) {
        document->wrapped.len = 0;
        buffer_putc(&document->wrapped, '[');
        buffer_put(&document->wrapped, text);
        buffer_puts(&document->wrapped, text.len > 0 ? "]" : ",]");
    }
    const struct json *value =
        json_parse(parser, is_bare ? buffer_span(&document->wrapped) : text, &fault);

    if (value == NULL) {
        size_t offset = json_fault_offset(parser);

        (void)reader_fail(in, lines_number_at(&in->lines, offset < text.len ? offset : text.len),
                          "%s; mend the file, or export it again", fault.message);
        return NULL;
    }
    lines_take(&in->lines, text.len);
    return value + is_bare;
}

static bool take_key(struct document *document, struct input *in, struct json_parser *parser)
{
    const struct json *key;
    struct skim skim;

    if (peek_mark(in) != '"')
        return take_mark(in, '"');
    if (!skim_next(in, &skim) || (key = parse_next(document, in, parser, skim)) == NULL)
        return false;
    buffer_put(&document->key, key->text);
    return take_mark(in, ':');
}

static bool step_in(struct document *document, struct input *in, char opener)
{
    if (document->depth == JSON_MAX_DEPTH)
        return reader_fail(in, in->lines.number, "JSON nested over %d deep", JSON_MAX_DEPTH);
    document->levels[document->depth++] =
        (struct json_level){opener == '[' ? ']' : '}', false, document->path.len};
    path_extend(&document->path, buffer_span(&document->key));
    lines_take(&in->lines, 1);
    return true;
}

/* Takes what stands before the next value of the innermost array or object. */
static bool reach_item(struct document *document, struct input *in, struct json_parser *parser)
{
    struct json_level *level = &document->levels[document->depth - 1];
    bool had_items = level->has_items;

    level->has_items = true;
    return (!had_items || take_mark(in, ','))
        && (level->closer == ']' || take_key(document, in, parser));
}

/* X's archive is JavaScript, which may end in a semicolon. */
static bool reach_top(struct input *in)
{
    char mark;

    while ((mark = peek_mark(in)) == ';')
        lines_take(&in->lines, 1);
    return mark != '\0' && (mark == '[' || mark == '{' || take_mark(in, '{'));
}

bool document_next(struct document *document, struct input *in, struct json_parser *parser,
                   struct json_piece *piece)
{
    for (struct skim skim;;) {
        const struct json_level *level =
            document->depth > 0 ? &document->levels[document->depth - 1] : NULL;

        document->key.len = 0;
        if (level != NULL && peek_mark(in) == level->closer) {
            lines_take(&in->lines, 1);
            document->path.len = level->path_len;
            *piece = (struct json_piece){NULL, SPAN(""), SPAN(""), .line_number = in->lines.number};
            if (--document->depth == 0)
                return true;
            continue;
        }
        if (!(level != NULL ? reach_item(document, in, parser) : reach_top(in)))
            return false;

        char first = peek_mark(in);

        if (!skim_next(in, &skim))
            return false;
        if (!is_too_large(&skim) || (first != '[' && first != '{')) {
            *piece = (struct json_piece){
                NULL,          buffer_span(&document->path),          buffer_span(&document->key),
                level == NULL, level != NULL && level->closer == '}', in->lines.number};
            piece->value = parse_next(document, in, parser, skim);
            return piece->value != NULL;
        }
        if (!step_in(document, in, first))
            return false;
    }
}

void document_free(struct document *document)
{
    buffer_free(&document->path);
    buffer_free(&document->key);
    buffer_free(&document->wrapped);
}
