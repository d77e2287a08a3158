#include "common/language/spanish/sound.h"

#include "common/base/compiler.h"

/* The vowel under the two-byte letter at word[at], or 0 if it is none of á é í ó ú ü. */
static char vowel_under(struct span word, size_t at)
{
    static const char vowels[64] = {
        [0x21] = 'a', [0x29] = 'e', [0x2D] = 'i', [0x33] = 'o', [0x3A] = 'u', [0x3C] = 'u'};

    return word.data[at] == '\xC3' && at + 1 < word.len ? vowels[word.data[at + 1] & 0x3F] : 0;
}

struct spelling unaccented(struct span word)
{
    struct spelling plain;
    size_t len = 0;

    if (memchr(word.data, '\xC3', word.len) == NULL)
        return spelling_from(word);
    for (size_t at = 0; at < word.len && len < SPELLING_MAX; at++) {
        char vowel = vowel_under(word, at);

        plain.text[len++] = vowel != 0 ? vowel : word.data[at];
        at += vowel != 0;
    }
    plain.len = len;
    return plain;
}

bool is_accenting_of(struct span word, struct span plain)
{
    struct spelling bare = unaccented(word);

    return span_equal(spelling_span(&bare), plain);
}

static char letter_at(const struct spelling *word, size_t at)
{
    return at < word->len ? word->text[at] : 0;
}

static bool is_front_vowel(char letter)
{
    return letter == 'e' || letter == 'i';
}

/* The sound that starts at *at, or 0 for a silent letter. Moves *at past its spelling. */
ALWAYS_INLINE char next_sound(const struct spelling *word, size_t *at)
{
    char letter = word->text[(*at)++];
    char next = letter_at(word, *at);

    switch (letter) {
    case 'v':
        return 'b';
    case 'z':
        return 's';
    case 'h':
        return 0;
    case 'l':
        *at += next == 'l';
        return next == 'l' ? 'y' : 'l';
    case 'c':
    case 's':
        *at += next == 'h';
        return next == 'h' ? 'C' : letter == 's' || is_front_vowel(next) ? 's' : 'k';
    case 'g':
    case 'q':
        *at += next == 'u' && is_front_vowel(letter_at(word, *at + 1));
        return letter == 'q' ? 'k' : is_front_vowel(next) ? 'j' : 'g';
    default:
        return letter;
    }
}

struct spelling sound_of(struct span word)
{
    struct spelling plain = unaccented(word);
    struct spelling sound;
    size_t len = 0;

    for (size_t at = 0; at < plain.len;) {
        sound.text[len] = next_sound(&plain, &at);
        len += sound.text[len] != 0;
    }
    sound.len = len;
    return sound;
}

unsigned confusions_between(struct span typed, struct span right)
{
    static const uint8_t confusion_of[128] = {
        ['b'] = CONFUSES_B_V,  ['s'] = CONFUSES_C_S_Z, ['C'] = CONFUSES_C_S_Z,
        ['y'] = CONFUSES_LL_Y, ['j'] = CONFUSES_G_J,   ['k'] = CONFUSES_K_Q};
    struct spelling a = unaccented(typed), b = unaccented(right);
    unsigned confusions = 0;
    size_t in_a = 0, in_b = 0;

    while (in_a < a.len && in_b < b.len) {
        char from_a = a.text[in_a], from_b = b.text[in_b];

        if ((from_a == 'h') != (from_b == 'h')) {
            confusions |= CONFUSES_H;
            in_a += from_a == 'h';
            in_b += from_b == 'h';
            continue;
        }
        size_t start_a = in_a, start_b = in_b;
        char sound = next_sound(&a, &in_a);

        next_sound(&b, &in_b);
        if (from_a != from_b || in_a - start_a != in_b - start_b)
            confusions |= confusion_of[sound & 0x7F];
    }
    return in_a < a.len || in_b < b.len ? confusions | CONFUSES_H : confusions;
}

unsigned count_syllables(struct span word)
{
    unsigned count = 0;
    bool in_vowels = false, has_strong = false;

    for (size_t at = 0; at < word.len; at++) {
        char marked = vowel_under(word, at);
        char letter = marked != 0 ? marked : word.data[at];
        /* A stressed í or ú breaks a diphthong as a, e and o do; ü does not. */
        bool strong =
            (letter != 'i' && letter != 'u') || (marked != 0 && word.data[at + 1] != '\xBC');

        if (is_plain_vowel(letter)) {
            count += !in_vowels || (strong && has_strong);
            has_strong = strong || (in_vowels && has_strong);
        }
        in_vowels = is_plain_vowel(letter) || (letter == 'h' && in_vowels);
        at += marked != 0;
    }
    return count > 0 ? count : 1;
}

bool is_laughter(struct span word)
{
    size_t breaths = 0, bursts = 0, slips = 0;
    unsigned vowels = 0;

    for (size_t at = 0; at < word.len; at++) {
        char letter = word.data[at];

        bursts += (letter == 'j' || letter == 'h') && (at == 0 || word.data[at - 1] != letter)
            && !(letter == 'h' && at > 0 && word.data[at - 1] == 's');
        if (letter == 'j' || letter == 'h')
            breaths++;
        else if (is_plain_vowel(letter))
            vowels |= 1U << (letter - 'a');
        else if (letter != 's' && letter != 'k')
            slips++;
    }
    /* Breaths that come apart tell "ahah" from "ahhh". One vowel throughout tells "jeje" from
     * "hijo"; long laughs may hit a wrong key. */
    slips += (vowels & (vowels - 1)) != 0;
    return word.len >= 4 && bursts >= 2 && breaths < word.len && 3 * breaths >= word.len
        && slips <= word.len / 7;
}
