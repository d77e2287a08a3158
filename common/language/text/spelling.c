#include "common/language/text/spelling.h"

#include <utf8proc.h>

#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

/* Three of a letter already show that it was stretched: Spanish never has more than two. */
enum { LONGEST_RUN = 3 };

enum { GRAVE = 0x300, ACUTE = 0x301, TILDE = 0x303, DIAERESIS = 0x308 };

/* Cyrillic, Greek and small-capital letters, over the Latin ones that they pass for. */
static const uint_least16_t LOOK_ALIKES[] =
    u"авсԁеһніјкмпорԛгѕтиѵԝхуαβεηικνορτυχγᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢıɡøđł";
static const char LOOKED_LIKE[] =
    "abcdehhijkmnopqrstuvwxyabenikvoptuxyabcdefghijklmnoprstuvwyzigodl";

_Static_assert(COUNT_OF(LOOK_ALIKES) == sizeof LOOKED_LIKE, "one Latin letter for each");

void spelling_append(struct spelling *spelling, struct span text)
{
    size_t room = SPELLING_MAX - spelling->len;

    if (text.len > room)
        for (text.len = room; text.len > 0 && (text.data[text.len] & 0xC0) == 0x80;)
            text.len--;
    memcpy(spelling->text + spelling->len, text.data, text.len);
    spelling->len += text.len;
}

static void append_code(struct spelling *spelling, int32_t code)
{
    char bytes[4];

    spelling_append(spelling, character_encode(code, bytes));
}

/* Keeps the marks that Spanish uses, on the letters where it uses them. */
static void apply_mark(struct spelling *spelling, int32_t mark)
{
    static const char *const accented[128] = {
        ['a'] = "á", ['e'] = "é", ['i'] = "í", ['o'] = "ó", ['u'] = "ú"};
    unsigned char last = spelling->len > 0 ? spelling->text[spelling->len - 1] : 0;
    const char *marked = NULL;

    if ((mark == ACUTE || mark == GRAVE) && last < COUNT_OF(accented))
        marked = accented[last];
    else if (mark == TILDE && last == 'n')
        marked = "ñ";
    else if (mark == DIAERESIS && last == 'u')
        marked = "ü";
    if (marked != NULL) {
        spelling->len--;
        spelling_append(spelling, span_of(marked));
    }
}

/* Appends a character as Latin letters; false if it is of another script. */
static bool append_as_latin(struct spelling *spelling, int32_t code, struct typing *typing)
{
    int32_t parts[4];
    utf8proc_ssize_t nparts =
        utf8proc_decompose_char(code, parts, COUNT_OF(parts),
                                UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD, NULL);

    if (nparts < 1 || nparts > (utf8proc_ssize_t)COUNT_OF(parts))
        return false;
    for (size_t i = 0; parts[0] > '~' && LOOK_ALIKES[i] != 0; i++) {
        if (parts[0] == LOOK_ALIKES[i]) {
            parts[0] = (unsigned char)LOOKED_LIKE[i];
            typing->has_look_alikes = true;
        }
    }
    if (parts[0] <= ' ' || parts[0] > '~')
        return false;
    typing->has_look_alikes |= code > 0x24F; /* past the Latin blocks: wide, bold, circled */
    for (utf8proc_ssize_t i = 0; i < nparts; i++) {
        if (parts[i] > ' ' && parts[i] <= '~')
            append_code(spelling, parts[i]);
        else
            apply_mark(spelling, parts[i]);
    }
    return true;
}

/* "привет" is Russian, not a disguised "npubet": these letters pass for Latin ones only among
 * Latin ones. */
static bool is_really_cyrillic(struct span word)
{
    static const char *const poor_likenesses[] = {"в", "г", "и", "к", "м", "н", "п", "т"};

    for (size_t i = 0; i < word.len; i++)
        if ((unsigned char)word.data[i] < 0x80)
            return false;
    for (size_t i = 0; i < COUNT_OF(poor_likenesses); i++)
        if (memmem(word.data, word.len, poor_likenesses[i], 2) != NULL)
            return true;
    return false;
}

/* With `latin`, returns false at the first letter that has no Latin reading. */
static bool spell_unusual_word(struct span word, bool latin, struct spelling *spelling,
                               struct typing *typing)
{
    int32_t previous = 0;
    size_t run = 0;

    *typing = (struct typing){0};
    spelling->len = 0;
    for (const char *at = word.data; at < span_end(word) && spelling->len < SPELLING_MAX;) {
        struct rune rune = utf8_decode(at, span_end(word));
        enum character_class class = character_class(rune.code);
        int32_t lower = character_lower(rune.code);

        typing->opens_with_capital |= at == word.data && lower != rune.code;
        typing->capitals += lower != rune.code;
        typing->has_small_letters |= lower == rune.code && class == CHARACTER_LETTER;
        at += rune.len;
        if (class == CHARACTER_INVISIBLE) {
            typing->has_invisibles = true;
            continue;
        }
        run = lower == previous && class == CHARACTER_LETTER ? run + 1 : 1;
        previous = lower;
        if (run > LONGEST_RUN)
            continue;
        if (!latin || lower <= '~')
            append_code(spelling, lower);
        else if (class == CHARACTER_MARK)
            apply_mark(spelling, lower);
        else if (!append_as_latin(spelling, lower, typing))
            return false;
    }
    return true;
}

/* The fast path: short, unstretched, and only the letters that Spanish has. */
static bool spell_plain_word(struct span word, struct spelling *spelling, struct typing *typing)
{
    /* The second bytes of á é í ñ ó ú ü, which follow 0xC3; capitals are 0x20 lower. */
    const uint32_t spanish =
        1U << 1 | 1U << 9 | 1U << 13 | 1U << 17 | 1U << 19 | 1U << 26 | 1U << 28;
    unsigned capitals = 0, letters = 0, run = 0;
    unsigned char previous = 0;

    if (word.len > SPELLING_MAX)
        return false;
    for (size_t i = 0; i < word.len; i++) {
        unsigned char byte = word.data[i];

        if (byte == 0xC3 && i + 1 < word.len && (spanish >> (word.data[i + 1] & 31) & 1) != 0) {
            spelling->text[i] = (char)byte;
            byte = word.data[++i];
        } else if ((unsigned char)((byte | 0x20) - 'a') >= 26) {
            return false;
        }
        capitals += (byte & 0x20) == 0;
        letters++;
        run = (byte | 0x20) == previous ? run + 1 : 0;
        if (run == LONGEST_RUN)
            return false;
        previous = byte | 0x20;
        spelling->text[i] = (char)previous;
    }
    spelling->len = word.len;
    typing->capitals = capitals;
    typing->has_small_letters = capitals < letters;
    typing->opens_with_capital = capitals > 0 && (word.data[word.data[0] == '\xC3'] & 0x20) == 0;
    return true;
}

static void spell_emoji(struct span emoji, struct spelling *spelling)
{
    enum { FEMALE_SIGN = 0x2640, MALE_SIGN = 0x2642 };
    bool joined = false;

    for (const char *at = emoji.data; at < span_end(emoji);) {
        struct rune rune = utf8_decode(at, span_end(emoji));
        bool is_variant = rune.code == EMOJI_SELECTOR || rune.code == ZERO_WIDTH_JOINER
            || rune.code == FEMALE_SIGN || rune.code == MALE_SIGN || is_skin_tone(rune.code);

        if (at == emoji.data || !is_variant) {
            if (joined)
                append_code(spelling, ZERO_WIDTH_JOINER);
            append_code(spelling, rune.code);
        }
        joined = rune.code == ZERO_WIDTH_JOINER;
        at += rune.len;
    }
}

static void spell_emoticon(struct span face, struct spelling *spelling)
{
    while (face.len > 2 && face.data[face.len - 1] == face.data[face.len - 2])
        face.len--;
    spelling_append(spelling, face);
    for (size_t i = 0; i < spelling->len; i++)
        if (spelling->text[i] >= 'A' && spelling->text[i] <= 'Z')
            spelling->text[i] += 'a' - 'A';
}

struct typing spelling_of_token(const struct token *token, struct spelling *spelling)
{
    struct span text = span_after(token->text, token->kind == TOKEN_HASHTAG);
    struct typing typing = {0};

    spelling->len = 0;
    switch (token->kind) {
    case TOKEN_WORD:
    case TOKEN_HASHTAG:
        if (!spell_plain_word(text, spelling, &typing)
            && (is_really_cyrillic(text) || !spell_unusual_word(text, true, spelling, &typing)
                || spelling->len == 0))
            spell_unusual_word(text, false, spelling, &typing);
        break;
    case TOKEN_MENTION:
        spelling_append(spelling, SPAN("@user"));
        break;
    case TOKEN_LINK:
        spelling_append(spelling, SPAN("<link>"));
        break;
    case TOKEN_EMOJI:
        spell_emoji(text, spelling);
        break;
    case TOKEN_EMOTICON:
        spell_emoticon(text, spelling);
        break;
    case TOKEN_NUMBER:
        spelling_append(spelling, text);
        break;
    case TOKEN_PUNCTUATION:
    case TOKEN_SYMBOL: {
        size_t two_marks = 2 * utf8_decode(text.data, span_end(text)).len;

        spelling_append(spelling,
                        (struct span){text.data, text.len < two_marks ? text.len : two_marks});
    }
    }
    return typing;
}
