#include "common/tools/report/groups.h"

#include <time.h>

#include "common/base/memory.h"
#include "common/base/number.h"

enum { LONGEST_DAY = 48 };

/* What comes before the hour, without the comma, space or T between them. */
static struct span without_time(struct span date)
{
    struct span rest = date, day = span_cut(&rest, ':');

    if (day.len == date.len)
        return day;
    while (day.len > 0 && is_ascii_digit(day.data[day.len - 1]))
        day.len--;
    while (span_ends(day, " ") || span_ends(day, ",") || span_ends(day, "T"))
        day.len--;
    return day;
}

struct span day_of(struct span date, struct figure *room)
{
    struct span day = without_time(span_trim(clip_text(date, NAME_BYTES)));
    struct tm time = {0};
    double number;

    if (day.len == 0 || day.len > LONGEST_DAY || parse_number(day, &number))
        return SPAN("");
    if (!is_ascii_letter(day.data[0]))
        return day;
    /* X puts the year after the time: "Tue Dec 01 10:02:11 +0000 2026". */
    *room = figure_of("%.*s", SPAN_QUOTED(date));
    if (strptime(room->text, "%a %b %d %T %z %Y", &time) == NULL)
        return day;
    return (struct span){room->text, strftime(room->text, sizeof room->text, "%F", &time)};
}

void groups_add(struct groups *groups, struct span name, bool flagged)
{
    uint32_t known = groups->names.count;

    if (name.len == 0) {
        groups->unnamed++;
        return;
    }

    uint32_t number =
        known < MAX_GROUPS ? names_add(&groups->names, name) : names_find(&groups->names, name);

    if (number == NAME_MISSING) {
        groups->uncounted++;
        return;
    }
    if (number == known) {
        RESERVE(groups->items, groups->capacity, known + 1);
        groups->items[number] = (struct group){.name = number};
    }
    groups->items[number].posts++;
    groups->items[number].flagged += flagged;
}

static int most_flagged_first(const void *left, const void *right)
{
    const struct group *a = left, *b = right;

    if (a->flagged != b->flagged)
        return a->flagged < b->flagged ? 1 : -1;
    if (a->posts != b->posts)
        return a->posts < b->posts ? 1 : -1;
    return a->name < b->name ? -1 : 1;
}

static bool opens_with_year(struct span day)
{
    return strspn(day.data, "0123456789") == 4;
}

/* "1/12/26" may be in January or in December, so such days keep the order in which they came. */
static int earliest_first(const void *left, const void *right, void *names)
{
    const struct group *a = left, *b = right;
    struct span first = names_get(names, a->name), second = names_get(names, b->name);

    if (opens_with_year(first) != opens_with_year(second))
        return opens_with_year(first) ? -1 : 1;
    if (opens_with_year(first))
        return strverscmp(first.data, second.data);
    return a->name < b->name ? -1 : 1;
}

static void put_rows(struct page page, const struct groups *groups, size_t count, size_t most,
                     bool with_flags)
{
    for (const struct group *group = groups->items; group < groups->items + count; group++) {
        page_say(page, "<tr><th scope=\"row\"><button data-filter=\"%s\" dir=\"auto\">",
                 groups->grouping == BY_DAY ? "day" : "author");
        page_put_clipped(page, names_get(&groups->names, group->name), NAME_BYTES);
        page_say(page, "</button><td><progress max=\"%zu\" value=\"%zu\"></progress>",
                 most > 0 ? most : 1, with_flags ? group->flagged : group->posts);
        if (with_flags)
            page_say(page, "<td>%s", counted(group->flagged).text);
        page_say(page, "<td>%s\n", counted(group->posts).text);
    }
}

static void put_omission(struct page page, const char *what, size_t count)
{
    if (count > 0)
        page_say(page, "<p class=\"soft\">%s: %s.</p>", what, counted(count).text);
}

void groups_put(struct page page, struct groups *groups, bool with_flags)
{
    bool days = groups->grouping == BY_DAY;
    const char *unnamed = days ? "{Posts without a known day|Mensajes sin día conocido}"
                               : "{Posts without an author|Mensajes sin autor}";
    size_t count = groups->names.count, shown = count < GROUPS_SHOWN ? count : GROUPS_SHOWN;

    if (count == 0) {
        put_omission(page, unnamed, groups->unnamed);
        return;
    }
    qsort(groups->items, count, sizeof *groups->items, most_flagged_first);

    size_t most = with_flags ? groups->items[0].flagged : groups->items[0].posts;

    if (days)
        qsort_r(groups->items, shown, sizeof *groups->items, earliest_first, &groups->names);
    page_say(page,
             "<details open><summary>%s</summary><div><table class=\"totals\">\n"
             "<tr><th><th>%s<th>{posts|mensajes}\n",
             days ? "{By day|Por día}" : "{By author|Por autor}",
             with_flags ? "<th>{flagged|señalados}" : "");
    put_rows(page, groups, shown, most, with_flags);
    page_say(page, "</table></div>");
    put_omission(page,
                 days ? "{Quieter days, not listed|Días más tranquilos, sin listar}"
                      : "{Quieter authors, not listed|Autores más tranquilos, sin listar}",
                 count - shown);
    put_omission(page, unnamed, groups->unnamed);
    put_omission(page,
                 "{Posts not counted, past the limit of names|Mensajes sin contar, por el límite "
                 "de nombres}",
                 groups->uncounted);
    page_say(page, "</details>\n");
}

void groups_free(struct groups *groups)
{
    names_free(&groups->names);
    free(groups->items);
}
