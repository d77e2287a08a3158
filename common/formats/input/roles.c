#include "common/formats/input/roles.h"

#include "common/base/memory.h"

enum { NRANKS = 2, MAX_SHOWN = 12, LONGEST_LISTED = 64 };

/* A name of the second rank counts only where none of the first is present: beside "text",
 * "comments" is likely to be a number. */
static const char *const USUAL_NAMES[NCOLUMN_ROLES][NRANKS] = {
    [COLUMN_TEXT] =
        {"text,texto,tweet,tuit,comment,comentario,content,contenido,message,mensaje,"
         "body,post,publicacion,full_text,tweet_text,comment_text,message_text,post_text,"
         "texto_tweet,texto_del_tweet,texto_completo",
         "texts,textos,tweets,tuits,comments,comentarios,messages,mensajes,posts,"
         "publicaciones,sentence,frase,oracion,cuerpo,raw,raw_text,raw_content"},
    [COLUMN_LABEL] =
        {"label,labels,etiqueta,etiquetas",
         "category,categoria,class,clase,clasificacion,target,gold,aggressive,agresivo,"
         "aggressiveness,agresividad,is_aggressive,es_agresivo,offensive,ofensivo"},
    [COLUMN_ID] = {"id",
                   "id_str,identifier,identificador,tweet_id,comment_id,post_id,message_id,"
                   "status_id,text_id,id_tweet,id_tuit,id_comentario,id_mensaje"},
};

static const char *const OPTION_FOR[NCOLUMN_ROLES] = {[COLUMN_TEXT] = "--text-column",
                                                      [COLUMN_LABEL] = "--label-column",
                                                      [COLUMN_ID] = "--id-column"};

void header_add(struct header *header, struct span name)
{
    RESERVE(header->names, header->capacity, header->count + 1);
    char *copy = allocate(name.len + 1, 1);

    header->names[header->count++] = (struct span){memcpy(copy, name.data, name.len), name.len};
}

void header_free(struct header *header)
{
    for (size_t i = 0; i < header->count; i++)
        free((char *)header->names[i].data);
    free(header->names);
    *header = (struct header){0};
}

uint32_t header_find(const struct header *header, const char *name)
{
    for (uint32_t i = 0; i < header->count; i++)
        if (span_is(header->names[i], name))
            return i;
    return NO_COLUMN;
}

/* Takes the next byte that matters, in lower case and without an accent; 0 at the end. */
static int next_folded(struct span *rest)
{
    /* The second bytes of à to ÿ; those of the capitals are 0x20 less. */
    static const char unaccented[] = "\0a\0\0\0\0\0\0\0e\0\0\0i\0\0\0\0\0o\0\0\0\0\0\0u\0u\0\0";

    while (rest->len > 0) {
        unsigned char byte = (unsigned char)rest->data[0];

        *rest = span_after(*rest, 1);
        if (byte == 0xC3 && rest->len > 0) {
            int letter = rest->data[0] & 0x1F;

            *rest = span_after(*rest, 1);
            return unaccented[letter] != 0 ? unaccented[letter] : 0x100 + letter;
        }
        /* A combining acute accent, or a no-break space. */
        if ((byte == 0xCC && span_starts(*rest, "\x81"))
            || (byte == 0xC2 && span_starts(*rest, "\xA0")))
            *rest = span_after(*rest, 1);
        else if (byte > ' ' && byte != '_' && byte != '-')
            return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
    }
    return 0;
}

bool loosely_equal(struct span a, struct span b)
{
    for (;;) {
        int next = next_folded(&a);

        if (next != next_folded(&b))
            return false;
        if (next == 0)
            return true;
    }
}

bool loosely_listed(struct span name, const char *list)
{
    for (struct span rest = span_of(list); rest.len > 0 && name.len <= LONGEST_LISTED;)
        if (loosely_equal(name, span_cut(&rest, ',')))
            return true;
    return false;
}

size_t chosen_number(const char *chosen)
{
    size_t digits = chosen != NULL ? strspn(chosen, "0123456789") : 0;

    return digits > 0 && chosen[digits] == '\0' ? strtoul(chosen, NULL, 10) : 0;
}

bool name_suits(struct span name, enum column_role role, const struct input_options *options)
{
    const char *chosen = options->chosen[role];

    if (chosen != NULL && chosen_number(chosen) == 0)
        return loosely_equal(name, span_of(chosen));
    return loosely_listed(name, USUAL_NAMES[role][0]) || loosely_listed(name, USUAL_NAMES[role][1]);
}

struct span path_last_part(struct span path)
{
    const char *dot = memrchr(path.data, '.', path.len);

    return dot != NULL ? span_between(dot + 1, span_end(path)) : path;
}

/* The first two columns that fit. */
struct candidates {
    uint32_t first, second;
};

static void nominate(struct candidates *found, uint32_t column)
{
    if (found->first == NO_COLUMN)
        found->first = column;
    else if (found->second == NO_COLUMN)
        found->second = column;
}

static bool has_role(const struct column_roles *roles, uint32_t column)
{
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
        if (roles->column[role] == column)
            return true;
    return false;
}

static struct candidates find_usual(const struct header *header, enum column_role role,
                                    const struct column_roles *taken)
{
    struct candidates found = {NO_COLUMN, NO_COLUMN};

    for (size_t rank = 0; rank < NRANKS && found.first == NO_COLUMN; rank++)
        for (uint32_t i = 0; i < header->count; i++)
            if (!has_role(taken, i) && loosely_listed(header->names[i], USUAL_NAMES[role][rank]))
                nominate(&found, i);
    if (role == COLUMN_TEXT && found.first == NO_COLUMN)
        for (uint32_t i = 0; i < header->count; i++)
            if (loosely_listed(path_last_part(header->names[i]), USUAL_NAMES[role][0]))
                nominate(&found, i);
    return found;
}

static struct candidates find_chosen(const struct header *header, const char *chosen)
{
    struct candidates found = {NO_COLUMN, NO_COLUMN};
    size_t number = chosen_number(chosen);

    for (uint32_t i = 0; i < header->count; i++)
        if (span_is(header->names[i], chosen))
            nominate(&found, i);
    if (found.first != NO_COLUMN)
        return found;
    for (uint32_t i = 0; i < header->count; i++)
        if (number > 0 ? number == i + 1 : loosely_equal(header->names[i], span_of(chosen)))
            nominate(&found, i);
    return found;
}

struct search {
    const struct header *header;
    const char *file;
    size_t line;
    struct error *err;
};

static bool refuse_missing(const struct search *search, enum column_role role, const char *chosen)
{
    const struct header *header = search->header;
    struct buffer list = {0};

    for (size_t i = 0; i < header->count && i < MAX_SHOWN; i++)
        buffer_printf(&list, "%s\"%.*s\"", i > 0 ? ", " : "", SPAN_QUOTED(header->names[i]));
    buffer_puts(&list, header->count > MAX_SHOWN ? "..." : "");
    if (chosen != NULL)
        error_format(search->err, search->file, search->line,
                     "no column \"%s\" among %s; give %s a column's name or number", chosen,
                     buffer_string(&list), OPTION_FOR[role]);
    else
        error_format(search->err, search->file, search->line,
                     "no text column among %s; choose one with --text-column, or name the columns "
                     "of a file without a header with --columns",
                     buffer_string(&list));
    buffer_free(&list);
    return false;
}

static bool refuse_two(const struct search *search, enum column_role role, struct candidates found)
{
    return error_at(search->err, search->file, search->line,
                    "both column %u, \"%.*s\", and column %u, \"%.*s\", could be meant; "
                    "choose one with %s",
                    found.first + 1, SPAN_QUOTED(search->header->names[found.first]),
                    found.second + 1, SPAN_QUOTED(search->header->names[found.second]),
                    OPTION_FOR[role]);
}

static bool find_all_chosen(struct column_roles *roles, const struct input_options *options,
                            const struct search *search)
{
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++) {
        const char *chosen = options->chosen[role];

        if (chosen == NULL)
            continue;
        struct candidates found = find_chosen(search->header, chosen);

        if (found.second != NO_COLUMN)
            return refuse_two(search, role, found);
        if (found.first == NO_COLUMN && !(role == COLUMN_LABEL && options->optional_label))
            return refuse_missing(search, role, chosen);
        if (found.first != NO_COLUMN && has_role(roles, found.first))
            return error_at(search->err, search->file, search->line,
                            "column \"%s\" is chosen twice; give %s another", chosen,
                            OPTION_FOR[role]);
        roles->column[role] = found.first;
    }
    return true;
}

/* Our own names are exact, and whatever else the stream carries is just carried. */
static void find_ours(struct column_roles *roles, const struct header *header,
                      const struct input_options *options)
{
    static const char *const names[NCOLUMN_ROLES] = {
        [COLUMN_TEXT] = "raw", [COLUMN_LABEL] = "label", [COLUMN_ID] = "id"};

    if (roles->column[COLUMN_TEXT] == header_find(header, "text"))
        roles->column[COLUMN_TEXT] = header_find(header, "raw");
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
        if (roles->column[role] == NO_COLUMN && !has_role(roles, header_find(header, names[role]))
            && (role != COLUMN_LABEL || options->labels_path == NULL))
            roles->column[role] = header_find(header, names[role]);
}

bool roles_find(struct column_roles *roles, const struct header *header, bool ours,
                const struct input_options *options, const char *file, size_t line,
                struct error *err)
{
    const struct search search = {header, file, line, err};

    *roles = (struct column_roles){{NO_COLUMN, NO_COLUMN, NO_COLUMN}, false};
    if (!find_all_chosen(roles, options, &search))
        return false;
    if (ours) {
        find_ours(roles, header, options);
        return roles->column[COLUMN_TEXT] != NO_COLUMN
            || refuse_missing(&search, COLUMN_TEXT, NULL);
    }
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++) {
        if (options->chosen[role] != NULL || (role == COLUMN_LABEL && options->labels_path != NULL))
            continue;
        struct candidates found = find_usual(header, role, roles);

        if (role == COLUMN_TEXT && found.first == NO_COLUMN)
            return refuse_missing(&search, role, NULL);
        if (found.second == NO_COLUMN)
            roles->column[role] = found.first;
        else if (role == COLUMN_TEXT)
            return refuse_two(&search, role, found);
        else if (role == COLUMN_LABEL)
            roles->label_in_doubt = true;
    }
    return true;
}
