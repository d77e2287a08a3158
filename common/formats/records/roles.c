#include "common/formats/records/roles.h"

#include "common/base/memory.h"

enum { NRANKS = 2, MAX_SHOWN = 12 };

/* For each role, the sure names and then the possible ones. */
static const char *const USUAL_NAMES[NCOLUMN_ROLES][NRANKS] = {
    [COLUMN_TEXT] =
        {"text,texto,tweet,tuit,comment,comentario,content,contenido,message,mensaje,"
         "body,post,publicacion,full_text,tweet_text,comment_text,message_text,post_text,"
         "texto_tweet,texto_del_tweet,texto_completo",
         "texts,textos,tweets,tuits,comments,comentarios,messages,mensajes,posts,"
         "publicaciones,sentence,frase,oracion,cuerpo,contents,raw,raw_text,raw_content"},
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

void header_list(const struct header *header, struct buffer *out)
{
    for (size_t i = 0; i < header->count && i < MAX_SHOWN; i++)
        buffer_printf(out, "%s\"%.*s\"", i > 0 ? ", " : "", SPAN_QUOTED(header->names[i]));
    buffer_puts(out, header->count > MAX_SHOWN ? "..." : "");
}

static size_t number_in(struct span chosen)
{
    size_t number = 0;

    for (size_t i = 0; i < chosen.len; i++) {
        if (!is_ascii_digit(chosen.data[i]) || number > STREAM_MAX_COLUMNS)
            return 0;
        number = 10 * number + (size_t)(chosen.data[i] - '0');
    }
    return number;
}

size_t chosen_number(const char *chosen)
{
    return chosen != NULL ? number_in(span_of(chosen)) : 0;
}

enum aptness name_suits(struct span name, enum column_role role,
                        const struct input_options *options)
{
    const char *chosen = options->chosen[role];

    if (chosen != NULL && chosen_number(chosen) == 0) {
        bool listed = role == COLUMN_LABEL && loosely_listed(name, chosen);

        return listed || loosely_equal(name, span_of(chosen)) ? APT_SURELY : APT_NOT;
    }
    if (loosely_listed(name, USUAL_NAMES[role][0]))
        return APT_SURELY;
    return loosely_listed(name, USUAL_NAMES[role][1]) ? APT_POSSIBLY : APT_NOT;
}

bool header_has_later_stages(const struct header *header)
{
    bool prediction = false, probability = false;

    for (size_t i = 0; i < header->count; i++) {
        if (column_is_feature(header->names[i]))
            return true;
        prediction |= strstr(header->names[i].data, "prediction") != NULL;
        probability |= strstr(header->names[i].data, "probability") != NULL;
    }
    return prediction && probability;
}

bool header_is_ours(const struct header *header)
{
    uint32_t raw = header_find(header, "raw"), text = header_find(header, "text");
    int signs = (text == raw + 1) + (header_find(header, "id") != NO_COLUMN)
        + header_has_later_stages(header);

    return raw != NO_COLUMN && text != NO_COLUMN && signs >= 2;
}

struct span path_last_part(struct span path)
{
    const char *dot = memrchr(path.data, '.', path.len);

    return dot != NULL ? span_between(dot + 1, span_end(path)) : path;
}

void path_extend(struct buffer *path, struct span key)
{
    if (path->len > 0 && key.len > 0)
        buffer_putc(path, '.');
    buffer_put(path, key);
}

struct search {
    const struct header *header;
    const char *file;
    size_t line;
    struct error *err;
    struct column_roles *roles;
    const struct input_options *options;
};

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
    return roles->is_label[column] || column == roles->column[COLUMN_TEXT]
        || column == roles->column[COLUMN_ID];
}

static void assign(struct column_roles *roles, enum column_role role, uint32_t column)
{
    roles->column[role] = column;
    if (role == COLUMN_LABEL && column != NO_COLUMN)
        roles->is_label[column] = true;
}

static struct candidates find_chosen(const struct header *header, struct span chosen)
{
    struct candidates found = {NO_COLUMN, NO_COLUMN};
    size_t number = number_in(chosen);

    for (uint32_t i = 0; i < header->count; i++)
        if (span_equal(header->names[i], chosen))
            nominate(&found, i);
    if (found.first != NO_COLUMN)
        return found;
    for (uint32_t i = 0; i < header->count; i++)
        if (number > 0 ? number == i + 1 : loosely_equal(header->names[i], chosen))
            nominate(&found, i);
    return found;
}

static bool refuse_missing(const struct search *search, const char *option, struct span chosen)
{
    struct buffer list = {0};

    header_list(search->header, &list);
    error_format(search->err, search->file, search->line,
                 "no column \"%.*s\" among %s; give %s a column's name or number",
                 SPAN_QUOTED(chosen), buffer_string(&list), option);
    buffer_free(&list);
    return false;
}

static bool refuse_keyless(const struct search *search)
{
    enum column_role key = search->options->key;
    struct buffer list = {0};

    header_list(search->header, &list);
    error_format(
        search->err, search->file, search->line, "no %s column among %s; choose one with %s%s",
        key == COLUMN_TEXT ? "text" : "id", buffer_string(&list), OPTION_FOR[key],
        key == COLUMN_TEXT ? ", or name the columns of a file without a header with --columns"
                           : "");
    buffer_free(&list);
    return false;
}

static bool refuse_two(const struct search *search, const char *option, struct candidates found)
{
    return error_at(search->err, search->file, search->line,
                    "both column %u, \"%.*s\", and column %u, \"%.*s\", could be meant; "
                    "choose one with %s",
                    found.first + 1, SPAN_QUOTED(search->header->names[found.first]),
                    found.second + 1, SPAN_QUOTED(search->header->names[found.second]), option);
}

bool header_choose(const struct header *header, struct span chosen, const char *option,
                   const char *file, size_t line, uint32_t *column, struct error *err)
{
    const struct search search = {header, file, line, .err = err};
    struct candidates found = find_chosen(header, chosen);

    *column = found.first;
    if (found.second != NO_COLUMN)
        return refuse_two(&search, option, found);
    return found.first != NO_COLUMN || refuse_missing(&search, option, chosen);
}

static bool take_chosen(const struct search *search, enum column_role role, struct span chosen)
{
    uint32_t column;

    if (role == COLUMN_LABEL && search->options->optional_label
        && find_chosen(search->header, chosen).first == NO_COLUMN)
        return true;
    if (!header_choose(search->header, chosen, OPTION_FOR[role], search->file, search->line,
                       &column, search->err))
        return false;
    if (has_role(search->roles, column))
        return error_at(search->err, search->file, search->line,
                        "column \"%.*s\" is chosen twice; give %s another", SPAN_QUOTED(chosen),
                        OPTION_FOR[role]);
    assign(search->roles, role, column);
    return true;
}

static bool take_all_chosen(const struct search *search, enum column_role role)
{
    struct span rest = span_of(search->options->chosen[role]);

    if (role != COLUMN_LABEL || strchr(rest.data, ',') == NULL
        || find_chosen(search->header, rest).first != NO_COLUMN)
        return take_chosen(search, role, rest);
    while (rest.len > 0)
        if (!take_chosen(search, role, span_trim(span_cut(&rest, ','))))
            return false;
    search->roles->column[COLUMN_LABEL] = NO_COLUMN;
    return true;
}

/* Our own names are exact, and whatever else the stream carries is just carried. */
static void take_ours(const struct search *search, enum column_role role)
{
    static const char *const names[NCOLUMN_ROLES] = {
        [COLUMN_TEXT] = "raw", [COLUMN_LABEL] = "label", [COLUMN_ID] = "id"};
    uint32_t column = header_find(search->header, names[role]);

    if (column != NO_COLUMN && !has_role(search->roles, column))
        assign(search->roles, role, column);
}

static struct candidates find_listed(const struct search *search, const char *list, bool in_paths)
{
    struct candidates found = {NO_COLUMN, NO_COLUMN};

    for (uint32_t i = 0; i < search->header->count; i++) {
        struct span name = search->header->names[i];

        if (!has_role(search->roles, i)
            && loosely_listed(in_paths ? path_last_part(name) : name, list))
            nominate(&found, i);
    }
    return found;
}

static bool take_usual(const struct search *search, enum column_role role)
{
    struct candidates found = find_listed(search, USUAL_NAMES[role][0], false);

    if (found.first == NO_COLUMN) {
        found = find_listed(search, USUAL_NAMES[role][1], false);
        search->roles->guessed[role] = role == COLUMN_LABEL;
    }
    if (found.first == NO_COLUMN && role == COLUMN_TEXT)
        found = find_listed(search, USUAL_NAMES[role][0], true);
    if (found.second == NO_COLUMN)
        assign(search->roles, role, found.first);
    search->roles->label_in_doubt |= role == COLUMN_LABEL && found.second != NO_COLUMN;
    return found.second == NO_COLUMN || role != search->options->key
        || refuse_two(search, OPTION_FOR[role], found);
}

/* Where all columns but one are the id or labels, that one can only be the text; where all but one
 * are the id, in a file of labels, it can only be the label. */
static void take_last_left(const struct search *search)
{
    struct column_roles *roles = search->roles;
    enum column_role role = search->options->key == COLUMN_TEXT ? COLUMN_TEXT : COLUMN_LABEL;
    struct candidates left = {NO_COLUMN, NO_COLUMN};
    bool labelled = false;

    for (uint32_t i = 0; i < search->header->count; i++) {
        labelled |= roles->is_label[i];
        if (!has_role(roles, i) && search->header->names[i].len > 0)
            nominate(&left, i);
    }
    if (roles->column[role] == NO_COLUMN && labelled == (role == COLUMN_TEXT)
        && left.second == NO_COLUMN) {
        assign(roles, role, left.first);
        roles->guessed[role] = true;
    }
}

bool roles_find(struct column_roles *roles, const struct header *header, bool ours,
                const struct input_options *options, const char *file, size_t line,
                struct error *err)
{
    const struct search search = {header, file, line, err, roles, options};
    const bool finds_labels = options->chosen[COLUMN_LABEL] == NULL && options->labels_path == NULL;

    *roles = (struct column_roles){{NO_COLUMN, NO_COLUMN, NO_COLUMN},
                                   .is_label = allocate(header->count + 1, sizeof(bool))};
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
        if (options->chosen[role] != NULL && !take_all_chosen(&search, role))
            return false;
    if (ours && roles->column[COLUMN_TEXT] == header_find(header, "text"))
        roles->column[COLUMN_TEXT] = NO_COLUMN;
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++) {
        if (roles->column[role] != NO_COLUMN || (role == COLUMN_LABEL && options->labels_path))
            continue;
        if (ours && (role != COLUMN_LABEL || finds_labels || options->optional_label))
            take_ours(&search, role);
        else if (options->chosen[role] == NULL && !take_usual(&search, role))
            return false;
    }
    for (uint32_t i = 0; i < header->count; i++)
        if ((finds_labels || (ours && options->optional_label)) && !has_role(roles, i))
            roles->is_label[i] =
                column_is_label(header->names[i]) && !span_is(header->names[i], "label");
    take_last_left(&search);
    return roles->column[options->key] != NO_COLUMN || refuse_keyless(&search);
}

void roles_free(struct column_roles *roles)
{
    free(roles->is_label);
}
