/* The sources for chats saved as text, in which a stamp and a sender open each message:
 *
 *     1/12/26, 10:02 a. m. - Ana: Oye, tranquilo       WhatsApp on Android
 *     [1/12/26, 10:02:11 a.m.] Ana: Oye, tranquilo     WhatsApp on iOS
 *     [10:02:11] ana: Oye, tranquilo                   Twitch, as Chatterino logs it */
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/formats/records/reader.h"
#include "common/formats/records/stamp.h"

enum { CHAT_TEXT, CHAT_AUTHOR, CHAT_DATE };

/* iOS puts this, the left-to-right mark, before whatever WhatsApp wrote itself. */
#define LRM "\u200E"

/* What WhatsApp writes in place of a message. A caption may follow on the next line. */
static const struct {
    const char *start, *end; /* NULL: the line is just `start` */
} PLACEHOLDERS[] = {
    {"<Multimedia omitido>", NULL},
    {"<Media omitted>", NULL},
    {"<Archivo omitido>", NULL},
    {"<Video note omitted>", NULL},
    {"<Se omitió la nota de video>", NULL},
    {"Se eliminó este mensaje", NULL},
    {"Eliminaste este mensaje", NULL},
    {"Este mensaje fue eliminado", NULL},
    {"This message was deleted", NULL},
    {"You deleted this message", NULL},
    {"Llamada de voz perdida", NULL},
    {"Videollamada perdida", NULL},
    {"Missed voice call", NULL},
    {"Missed video call", NULL},
    {"Esperando este mensaje", NULL},
    {"Esperando el mensaje", NULL},
    {"Waiting for this message", NULL},
    {"ubicación en tiempo real compartida", NULL},
    {"live location shared", NULL},
    {"null", NULL},
    {"", " (archivo adjunto)"},
    {"", " (file attached)"},
    {"ubicación: https://maps.google.com/", ""},
    {"location: https://maps.google.com/", ""},
};

/* And what it adds at the end of one. */
static const char *const EDIT_MARKS[] = {"<Se editó este mensaje.>", "<This message was edited>"};

struct chat {
    struct buffer text, date;
    char day[sizeof "2026-12-01"]; /* from a log's heading, if its stamps have none */
    bool bracketed;
    size_t nposts, nservice;
};

static bool chat_start(struct input *in)
{
    in->state = allocate(1, sizeof(struct chat));
    in->header_line = in->lines.number;
    header_add(&in->header, SPAN("text"));
    header_add(&in->header, SPAN("author"));
    header_add(&in->header, SPAN("date"));
    return true;
}

static void chat_close(void *state)
{
    struct chat *chat = state;

    buffer_free(&chat->text);
    buffer_free(&chat->date);
    free(chat);
}

static enum record_status give_post(struct input *in, struct span text, struct span author,
                                    struct span date)
{
    ((struct chat *)in->state)->nposts++;
    in->cells[CHAT_TEXT] = text;
    in->cells[CHAT_AUTHOR] = author;
    in->cells[CHAT_DATE] = date;
    return READ_RECORD;
}

/* Any log has stamps, so one without a single sender is likely to be no chat. */
static enum record_status end_chat(struct input *in)
{
    const struct chat *chat = in->state;

    if (chat->nposts == 0 && chat->nservice > 0 && in->options.format == INPUT_AUTO)
        (void)reader_fail(in, 1,
                          "this looks like a chat, but no line is a message with a sender; "
                          "use --format lines if each line is a text");
    else if (chat->nservice > 0)
        notice("%s: service messages and attachments left out: %zu", in->name, chat->nservice);
    return READ_END;
}

static struct span without_marks(struct span text)
{
    for (size_t len = 0; len != text.len;) {
        len = text.len;
        text = span_trim(span_after(text, span_starts(text, LRM) ? strlen(LRM) : 0));
        text.len -= span_ends(text, LRM) ? strlen(LRM) : 0;
    }
    return text;
}

/* Only a file's name or an address may stand in the middle, so no insult can hide there. */
static bool fits_placeholder(struct span line, const char *start, const char *end)
{
    if (end == NULL)
        return line.data[0] == start[0] && span_is(line, start);
    return span_ends(line, end) && span_starts(line, start)
        && memchr(line.data + strlen(start), ' ', line.len - strlen(start) - strlen(end)) == NULL;
}

static bool is_placeholder(struct span line)
{
    line = without_marks(line);
    line.len -= span_ends(line, ".");
    for (size_t i = 0; line.len > 0 && i < COUNT_OF(PLACEHOLDERS); i++)
        if (fits_placeholder(line, PLACEHOLDERS[i].start, PLACEHOLDERS[i].end))
            return true;
    return false;
}

/* On iOS, a line that opens with the mark has an attachment, named after the last mark. */
static struct span without_attachment(struct span text)
{
    for (size_t len = text.len; len-- > 0;)
        if (span_starts(span_after(text, len), LRM))
            return (struct span){text.data, len};
    return text;
}

/* The sender's own words, which may be none. */
static struct span own_words(struct span text, const struct chat_stamp *stamp)
{
    for (size_t i = 0; i < COUNT_OF(EDIT_MARKS); i++)
        if (span_ends(text, EDIT_MARKS[i]))
            text = without_marks((struct span){text.data, text.len - strlen(EDIT_MARKS[i])});

    struct span rest = text, first = span_cut(&rest, '\n');

    if (is_placeholder(first))
        return rest;
    /* A poll is marked too, but the lines of its question and options are the sender's. */
    if (stamp->bracketed && span_starts(first, LRM))
        return rest;
    return stamp->marked ? span_trim(without_attachment(text)) : text;
}

static bool whatsapp_recognises(struct span line)
{
    struct chat_stamp stamp;

    return stamp_whatsapp(line, &stamp);
}

/* Messages pasted into a message keep stamps of their own, but always in brackets. */
static bool opens_message(const struct chat *chat, struct span line, struct chat_stamp *stamp)
{
    return stamp_whatsapp(line, stamp) && stamp->bracketed == chat->bracketed && !stamp->time_first;
}

/* Moves the end of `message` past the lines that continue it. */
static void extend_message(struct input *in, struct line *message, bool time_first)
{
    const struct chat *chat = in->state;
    struct chat_stamp stamp;
    struct line next;

    while (lines_peek(&in->lines, message->next, &next)) {
        struct span line = line_text(&in->lines, next);

        if (time_first ? stamp_whatsapp(line, &stamp) : opens_message(chat, line, &stamp))
            return;
        *message = (struct line){0, next.end, next.next, false};
    }
}

static struct span with_plain_line_ends(struct span text, struct buffer *scratch)
{
    if (memchr(text.data, '\r', text.len) == NULL)
        return text;
    scratch->len = 0;
    buffer_reserve(scratch, text.len + SOURCE_SLACK);
    for (size_t i = 0; i < text.len; i++)
        if (!span_starts(span_after(text, i), "\r\n"))
            buffer_putc(scratch, text.data[i] == '\r' ? '\n' : text.data[i]);
    return buffer_span(scratch);
}

static enum record_status whatsapp_next(struct input *in)
{
    struct chat *chat = in->state;

    for (struct line line; lines_peek(&in->lines, 0, &line); chat->nservice++) {
        struct chat_stamp stamp;

        if (line.too_long)
            return reader_refuse_long(in, line);
        if (stamp_whatsapp(line_text(&in->lines, line), &stamp))
            chat->bracketed = stamp.bracketed;
        extend_message(in, &line, stamp.time_first);
        in->line_number = in->lines.number;
        in->record = line_text(&in->lines, line);
        lines_take(&in->lines, line.next);

        /* Looking ahead may have moved the bytes. */
        bool stamped = stamp_whatsapp(in->record, &stamp);
        struct span text = with_plain_line_ends(span_trim(stamp.text), &chat->text);

        if ((text = own_words(text, &stamp)).len > 0 && (stamp.sender.len > 0 || !stamped))
            return give_post(in, text, stamp.sender, stamp.date);
        chat->nservice -= !stamped;
    }
    return end_chat(in);
}

/* The day that a heading of Chatterino's or Chatty's names; empty for any other line. */
static struct span day_in_heading(struct span line)
{
    static const char *const headings[] = {"# Start logging at ", "# Log started: "};
    const size_t len = strlen("2026-12-01");

    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (span_starts(line, headings[i]) && line.len >= strlen(headings[i]) + len)
            return (struct span){line.data + strlen(headings[i]), len};
    return SPAN("");
}

static bool twitch_recognises(struct span line)
{
    struct chat_stamp stamp;

    return day_in_heading(line).len > 0 || (stamp_twitch(line, &stamp) && stamp.sender.len > 0);
}

static struct span dated(struct chat *chat, struct span stamp)
{
    if (chat->day[0] == '\0' || stamp.len > strlen("10:00:00"))
        return stamp;
    chat->date.len = 0;
    buffer_puts(&chat->date, chat->day);
    buffer_putc(&chat->date, ' ');
    buffer_put(&chat->date, stamp);
    return buffer_span(&chat->date);
}

/* A message on Twitch is one line, so a log that is still being written is answered at once. */
static enum record_status twitch_next(struct input *in)
{
    struct chat *chat = in->state;

    for (struct line line; lines_peek(&in->lines, 0, &line);) {
        struct chat_stamp stamp;

        if (line.too_long)
            return reader_refuse_long(in, line);
        reader_take(in, line);
        if (stamp_twitch(in->record, &stamp)) {
            if (stamp.sender.len > 0)
                return give_post(in, stamp.text, stamp.sender, dated(chat, stamp.date));
            chat->nservice++;
        } else if (day_in_heading(in->record).len > 0) {
            memcpy(chat->day, day_in_heading(in->record).data, sizeof chat->day - 1);
        } else if (!span_starts(in->record, "# ") && span_trim(in->record).len > 0) {
            return give_post(in, in->record, no_cell(), no_cell());
        }
    }
    return end_chat(in);
}

const struct record_source WHATSAPP_SOURCE = {whatsapp_recognises, chat_start, whatsapp_next,
                                              chat_close};
const struct record_source TWITCH_SOURCE = {twitch_recognises, chat_start, twitch_next, chat_close};
