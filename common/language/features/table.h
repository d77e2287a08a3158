/* The features that code computes: X(constant, name, unit, definition). Every word list is a
 * feature too. This one table gives the constants, the columns and umustats --list.
 * Where the code indexes a run of entries, their order matters; the columns are sorted by name. */
#ifndef COMMON_LANGUAGE_FEATURES_TABLE_H
#define COMMON_LANGUAGE_FEATURES_TABLE_H

/* clang-format off */
#define FEATURE_TABLE(X) \
    X(NOUN_COMMON, "grammar.noun.common", PER_WORD, "Common nouns") \
    X(NOUN_PROPER, "grammar.noun.proper", PER_WORD, "Proper nouns") \
    X(NUMERAL, "grammar.numeral", PER_WORD, "Numbers, in figures or words") \
    X(ADJECTIVE, "grammar.adjective", PER_WORD, "Adjectives") \
    X(ADVERB, "grammar.adverb", PER_WORD, "Adverbs") \
    X(VERB, "grammar.verb", PER_WORD, "Verbs") \
    X(VERB_MAIN, "grammar.verb.main", PER_WORD, "Verbs other than ser and haber") \
    X(VERB_AUXILIARY, "grammar.verb.auxiliary", PER_WORD, "Forms of ser and haber") \
    X(VERB_TRANSITIVE, "grammar.verb.transitive", PER_WORD, "Main verbs not listed as copular or intransitive") \
    X(VERB_NEGATIVE_COMMAND, "grammar.verb.negative_command", PER_WORD, "No before a second-person subjunctive, in a main clause: no vengas") \
    X(VERB_WITH_SE, "grammar.verb.with_se", PER_WORD, "Verbs after se: se vende") \
    X(VERB_TWO_CLITICS, "grammar.verb.two_clitics", PER_WORD, "Verbs with two pronouns attached: dímelo") \
    X(ADDRESS_VOSOTROS, "grammar.address.vosotros", PER_WORD, "Verbs and pronouns of vosotros: os, tenéis") \
    X(VERB_VOS, "grammar.verb.vos", PER_WORD, "Verbs in the vos form: tenés") \
    X(PRONOUN, "grammar.pronoun", PER_WORD, "Pronouns") \
    X(PRONOUN_SINGULAR, "grammar.pronoun.singular", PER_WORD, "Singular personal pronouns") \
    X(PRONOUN_PLURAL, "grammar.pronoun.plural", PER_WORD, "Plural personal pronouns") \
    X(PRONOUN_FIRST, "grammar.pronoun.first", PER_WORD, "First-person pronouns") \
    X(PRONOUN_SECOND, "grammar.pronoun.second", PER_WORD, "Second-person pronouns") \
    X(PRONOUN_THIRD, "grammar.pronoun.third", PER_WORD, "Third-person pronouns") \
    X(PRONOUN_MASCULINE, "grammar.pronoun.masculine", PER_WORD, "Masculine personal pronouns") \
    X(PRONOUN_FEMININE, "grammar.pronoun.feminine", PER_WORD, "Feminine personal pronouns") \
    X(PRONOUN_NEUTER, "grammar.pronoun.neuter", PER_WORD, "Neuter pronouns: eso, ello") \
    X(PRONOUN_ENCLITIC, "grammar.pronoun.enclitic", PER_WORD, "Verbs with a pronoun attached: dime") \
    X(DETERMINER, "grammar.determiner", PER_WORD, "Determiners") \
    X(PREPOSITION, "grammar.preposition", PER_WORD, "One-word prepositions") \
    X(CONJUNCTION, "grammar.conjunction", PER_WORD, "Conjunctions") \
    X(FUNCTION_WORD, "grammar.function_word", PER_WORD, "Determiners, pronouns, prepositions and conjunctions") \
    X(ADDRESS_TU, "grammar.address.tu", PER_WORD, "Tú, te, ti, contigo") \
    X(ADDRESS_USTED, "grammar.address.usted", PER_WORD, "Usted") \
    X(ADDRESS_USTEDES, "grammar.address.ustedes", PER_WORD, "Ustedes") \
    X(ADDRESS_POSSESSIVE, "grammar.address.possessive", PER_WORD, "Second-person possessives: tu, tuyo") \
    X(ABOUT_YOU, "grammar.about.you", PER_WORD, "Words of any class in the second person") \
    X(ABOUT_ME, "grammar.about.me", PER_WORD, "Words of any class in the first person singular") \
    X(ABOUT_US, "grammar.about.us", PER_WORD, "Words of any class in the first person plural") \
    X(SUBJECT_YO, "grammar.subject.yo", PER_WORD, "Yo") \
    X(SUBJECT_NOSOTROS, "grammar.subject.nosotros", PER_WORD, "Nosotros, nosotras") \
    X(SUBJECT_ELLOS, "grammar.subject.ellos", PER_WORD, "Ellos, ellas") \
    X(DATE_YEAR_FIRST, "grammar.date.year_first", COUNT, "Dates such as 2020-09-16") \
    X(DATE_DAY_FIRST, "grammar.date.day_first", COUNT, "Dates such as 16/09/2020") \
    X(DATE_MONTH_FIRST, "grammar.date.month_first", COUNT, "Dates such as 09/16/2020") \
    X(TIME_OF_DAY, "grammar.time_of_day", COUNT, "Times such as 10:30") \
    X(RATIO_NOUNS_TO_VERBS, "grammar.ratio.nouns_to_verbs", VALUE, "Nouns / (verbs + 1)") \
    X(RATIO_MODIFIERS_TO_NOUNS, "grammar.ratio.modifiers_to_nouns", VALUE, "Adjectives and adverbs / (nouns + 1)") \
    X(RATIO_FUNCTION_TO_CONTENT, "grammar.ratio.function_to_content", VALUE, "Function words / (content words + 1)") \
    X(RATIO_PRONOUNS_TO_NOUNS, "grammar.ratio.pronouns_to_nouns", VALUE, "Pronouns / (nouns + 1)") \
    \
    X(GENDER_MASCULINE, "morphology.gender.masculine", PER_WORD, "Masculine words") \
    X(GENDER_FEMININE, "morphology.gender.feminine", PER_WORD, "Feminine words") \
    X(GENDER_COMMON, "morphology.gender.common", PER_WORD, "Words of either gender: grande") \
    X(NUMBER_SINGULAR, "morphology.number.singular", PER_WORD, "Singular words") \
    X(NUMBER_PLURAL, "morphology.number.plural", PER_WORD, "Plural words") \
    X(DEGREE_DIMINUTIVE, "morphology.degree.diminutive", PER_WORD, "Diminutives: pendejito") \
    X(DEGREE_AUGMENTATIVE, "morphology.degree.augmentative", PER_WORD, "Augmentatives: pendejote") \
    X(DEGREE_SUPERLATIVE, "morphology.degree.superlative", PER_WORD, "Words in -ísimo") \
    X(PERSON_FIRST, "morphology.person.first", PER_WORD, "Verbs in the first person") \
    X(PERSON_SECOND, "morphology.person.second", PER_WORD, "Verbs in the second person") \
    X(PERSON_THIRD, "morphology.person.third", PER_WORD, "Verbs in the third person") \
    X(PERSON_FIRST_SINGULAR, "morphology.person.first.singular", PER_WORD, "Verbs in the first person singular") \
    X(PERSON_FIRST_PLURAL, "morphology.person.first.plural", PER_WORD, "Verbs in the first person plural") \
    X(PERSON_SECOND_SINGULAR, "morphology.person.second.singular", PER_WORD, "Verbs in the second person singular") \
    X(PERSON_SECOND_PLURAL, "morphology.person.second.plural", PER_WORD, "Verbs in the second person plural") \
    X(PERSON_THIRD_SINGULAR, "morphology.person.third.singular", PER_WORD, "Verbs in the third person singular") \
    X(PERSON_THIRD_PLURAL, "morphology.person.third.plural", PER_WORD, "Verbs in the third person plural") \
    X(REGULAR_VERB, "morphology.regular_verb", PER_WORD, "Verbs not listed as irregular") \
    X(INFINITIVE, "morphology.infinitive", PER_WORD, "Infinitives") \
    X(GERUND, "morphology.gerund", PER_WORD, "Gerunds") \
    X(PARTICIPLE, "morphology.participle", PER_WORD, "Participles used as verbs") \
    X(TIME_PAST, "morphology.time.past", PER_WORD, "Verbs in a past tense") \
    X(TIME_PRESENT, "morphology.time.present", PER_WORD, "Verbs in a present tense") \
    X(TIME_FUTURE, "morphology.time.future", PER_WORD, "Verbs in a future tense") \
    X(INDICATIVE, "morphology.indicative", PER_WORD, "Verbs in the indicative") \
    X(INDICATIVE_PRESENT, "morphology.indicative.present", PER_WORD, "Present indicative: como") \
    X(INDICATIVE_PRETERITE, "morphology.indicative.preterite", PER_WORD, "Preterite: comí") \
    X(INDICATIVE_IMPERFECT, "morphology.indicative.imperfect", PER_WORD, "Imperfect: comía") \
    X(INDICATIVE_FUTURE, "morphology.indicative.future", PER_WORD, "Future indicative: comeré") \
    X(CONDITIONAL, "morphology.conditional", PER_WORD, "Conditional: comería") \
    X(IMPERATIVE, "morphology.imperative", PER_WORD, "Commands: cómete eso") \
    X(SUBJUNCTIVE, "morphology.subjunctive", PER_WORD, "Verbs in the subjunctive") \
    X(SUBJUNCTIVE_PRESENT, "morphology.subjunctive.present", PER_WORD, "Present subjunctive: coma") \
    X(SUBJUNCTIVE_PAST_RA, "morphology.subjunctive.past_ra", PER_WORD, "Past subjunctive in -ra: comiera") \
    X(SUBJUNCTIVE_PAST_SE, "morphology.subjunctive.past_se", PER_WORD, "Past subjunctive in -se: comiese") \
    X(COMPOUND, "morphology.compound", PER_WORD, "Haber and a participle") \
    X(COMPOUND_PRESENT_PERFECT, "morphology.compound.present_perfect", PER_WORD, "He comido") \
    X(COMPOUND_PLUPERFECT, "morphology.compound.pluperfect", PER_WORD, "Había comido") \
    X(COMPOUND_FUTURE_PERFECT, "morphology.compound.future_perfect", PER_WORD, "Habré comido") \
    X(COMPOUND_CONDITIONAL_PERFECT, "morphology.compound.conditional_perfect", PER_WORD, "Habría comido") \
    X(COMPOUND_PERFECT_SUBJUNCTIVE, "morphology.compound.perfect_subjunctive", PER_WORD, "Haya comido") \
    X(COMPOUND_HUBIERA, "morphology.compound.hubiera", PER_WORD, "Hubiera comido") \
    X(COMPOUND_HUBIESE, "morphology.compound.hubiese", PER_WORD, "Hubiese comido") \
    \
    X(MISSPELLING, "errors.misspelling", PER_WORD, "Typos of every kind; not slang, names or disguises") \
    X(MISSPELLING_ACCENT, "errors.misspelling.accent", PER_WORD, "A missing or wrong accent: tambien") \
    X(MISSPELLING_B_V, "errors.misspelling.b_v", PER_WORD, "B for v or the reverse: bamos") \
    X(MISSPELLING_C_S_Z, "errors.misspelling.c_s_z", PER_WORD, "C, s and z confused: grasias") \
    X(MISSPELLING_LL_Y, "errors.misspelling.ll_y", PER_WORD, "Ll for y or the reverse: cabayo") \
    X(MISSPELLING_G_J, "errors.misspelling.g_j", PER_WORD, "G for j or the reverse: jente") \
    X(MISSPELLING_H, "errors.misspelling.h", PER_WORD, "A silent h dropped or added: acer") \
    X(MISSPELLING_K_Q, "errors.misspelling.k_q", PER_WORD, "K or q for c or qu: kasa") \
    X(MISSPELLING_JOINED, "errors.misspelling.joined", PER_WORD, "Two words run together: porfavor") \
    X(MISSPELLING_UNKNOWN, "errors.misspelling.unknown", PER_WORD, "Words still unknown after every repair") \
    X(SLANG, "errors.slang", PER_WORD, "Words that a list has and the dictionary lacks") \
    X(RARE_WORD, "errors.rare_word", PER_WORD, "Dictionary words outside the core vocabulary") \
    X(OTHER_SCRIPT, "errors.other_script", PER_WORD, "Words not in the Latin alphabet") \
    X(LENGTHENING, "errors.lengthening", PER_WORD, "Stretched words: holaaa") \
    X(REPEATED_WORD, "errors.repeated_word", PER_WORD, "A word typed twice in a row") \
    X(CASE_UPPER, "errors.case.upper", PER_WORD, "Words in capitals") \
    X(CASE_TITLE, "errors.case.title", PER_WORD, "Words that open with a capital") \
    X(DISGUISE, "errors.disguise", PER_WORD, "Rude words found only by undoing a disguise") \
    X(DISGUISE_SIGNS, "errors.disguise.signs", PER_WORD, "Digits or signs for letters: p3nd3jo") \
    X(DISGUISE_MASKS, "errors.disguise.masks", PER_WORD, "Masked letters: p*ta") \
    X(DISGUISE_SPACING, "errors.disguise.spacing", PER_WORD, "Letters set apart: p u t o") \
    X(DISGUISE_VOWELS, "errors.disguise.vowels", PER_WORD, "Dropped vowels: pndja") \
    X(DISGUISE_SOUND, "errors.disguise.sound", PER_WORD, "Rude words spelt by sound: kulero") \
    X(DISGUISE_LENGTHENING, "errors.disguise.lengthening", PER_WORD, "Stretched rude words: idiooota") \
    X(DISGUISE_LOOK_ALIKES, "errors.disguise.look_alikes", PER_WORD, "Letters of other alphabets or typefaces") \
    X(DISGUISE_INVISIBLES, "errors.disguise.invisibles", PER_WORD, "Invisible characters inside a word") \
    X(OPENING_LOWER_CASE, "errors.opening.lower_case", PER_SENTENCE, "Sentences that open in lower case") \
    X(OPENING_FIGURE, "errors.opening.figure", PER_SENTENCE, "Sentences that open with a figure") \
    X(OPENING_REPEATED, "errors.opening.repeated", PER_SENTENCE, "Sentences that open with the same word as the last") \
    X(STOP_AFTER_MARK, "errors.stop_after_mark", COUNT, "A full stop after ! or ?") \
    X(COMMA_RUN, "errors.comma_run", COUNT, "Runs of commas") \
    X(STOP_RUN, "errors.stop_run", COUNT, "Two full stops, or more than three") \
    X(CASE_CAPITALS, "errors.case.capitals", PER_CHARACTER, "Capital letters") \
    \
    X(SENTENCES, "sentence.count", COUNT, "Sentences") \
    X(CHARACTERS, "sentence.characters", COUNT, "Characters, less mentions and links") \
    X(WORDS, "sentence.words", COUNT, "Words, hashtags and figures") \
    X(SYLLABLES, "sentence.syllables", COUNT, "Syllables") \
    X(EXCLAMATIVE, "sentence.exclamative", PER_SENTENCE, "Exclamations") \
    X(EXCLAMATIVE_EMPHATIC, "sentence.exclamative.emphatic", PER_SENTENCE, "Exclamations with repeated marks") \
    X(INTERROGATIVE, "sentence.interrogative", PER_SENTENCE, "Questions") \
    X(INTERROGATIVE_EMPHATIC, "sentence.interrogative.emphatic", PER_SENTENCE, "Questions with repeated marks") \
    X(QUOTED, "sentence.quoted", PER_SENTENCE, "Sentences that open with a quotation mark") \
    X(PASSIVE, "sentence.passive", PER_SENTENCE, "Ser and a participle") \
    X(DIALOGUE, "sentence.dialogue", PER_SENTENCE, "Sentences that open with a dash") \
    X(VERBLESS, "sentence.verbless", PER_SENTENCE, "Sentences without a verb") \
    X(SYLLABLES_PER_WORD, "sentence.syllables_per_word", VALUE, "Syllables / words") \
    X(WORDS_PER_SENTENCE, "sentence.words_per_sentence", VALUE, "Words / sentences") \
    X(RICHNESS, "sentence.richness", VALUE, "Distinct words / words") \
    X(READABILITY_HUERTA, "sentence.readability.huerta", VALUE, "Fernández Huerta: 206.84 - 60 syllables per word - 102 / words per sentence") \
    X(READABILITY_INFLESZ, "sentence.readability.inflesz", VALUE, "Szigriszt-Pazos: 206.835 - 62.3 syllables per word - words per sentence") \
    X(WORD_LENGTH_MEAN, "sentence.word_length.mean", VALUE, "Letters / words") \
    X(NOT_SPANISH, "sentence.not_spanish", VALUE, "1 if the text seems to be in another language") \
    X(WORD_LENGTH_LONG, "sentence.word_length.long", PER_WORD, "Words of six letters or more") \
    X(WORD_LENGTH_01, "sentence.word_length.01", PER_WORD, "Words of 1 letter") \
    X(WORD_LENGTH_02, "sentence.word_length.02", PER_WORD, "Words of 2 letters") \
    X(WORD_LENGTH_03, "sentence.word_length.03", PER_WORD, "Words of 3 letters") \
    X(WORD_LENGTH_04, "sentence.word_length.04", PER_WORD, "Words of 4 letters") \
    X(WORD_LENGTH_05, "sentence.word_length.05", PER_WORD, "Words of 5 letters") \
    X(WORD_LENGTH_06, "sentence.word_length.06", PER_WORD, "Words of 6 letters") \
    X(WORD_LENGTH_07, "sentence.word_length.07", PER_WORD, "Words of 7 letters") \
    X(WORD_LENGTH_08, "sentence.word_length.08", PER_WORD, "Words of 8 letters") \
    X(WORD_LENGTH_09, "sentence.word_length.09", PER_WORD, "Words of 9 letters") \
    X(WORD_LENGTH_10, "sentence.word_length.10", PER_WORD, "Words of 10 letters") \
    X(WORD_LENGTH_11, "sentence.word_length.11", PER_WORD, "Words of 11 letters") \
    X(WORD_LENGTH_12, "sentence.word_length.12", PER_WORD, "Words of 12 letters") \
    X(WORD_LENGTH_13, "sentence.word_length.13", PER_WORD, "Words of 13 letters") \
    X(WORD_LENGTH_14, "sentence.word_length.14", PER_WORD, "Words of 14 letters") \
    X(WORD_LENGTH_15, "sentence.word_length.15", PER_WORD, "Words of 15 letters or more") \
    \
    X(FULL_STOP, "punctuation.full_stop", PER_CHARACTER, "Full stops") \
    X(COMMA, "punctuation.comma", PER_CHARACTER, "Commas") \
    X(COLON, "punctuation.colon", PER_CHARACTER, "Colons") \
    X(SEMICOLON, "punctuation.semicolon", PER_CHARACTER, "Semicolons") \
    X(OPENING_QUESTION, "punctuation.opening_question", PER_CHARACTER, "The mark ¿") \
    X(OPENING_EXCLAMATION, "punctuation.opening_exclamation", PER_CHARACTER, "The mark ¡") \
    X(QUESTION, "punctuation.question", PER_CHARACTER, "The mark ?") \
    X(EXCLAMATION, "punctuation.exclamation", PER_CHARACTER, "The mark !") \
    X(HYPHEN, "punctuation.hyphen", PER_CHARACTER, "Hyphens and dashes") \
    X(UNDERSCORE, "punctuation.underscore", PER_CHARACTER, "Underscores") \
    X(SLASH, "punctuation.slash", PER_CHARACTER, "Slashes") \
    X(ASTERISK, "punctuation.asterisk", PER_CHARACTER, "Asterisks") \
    X(OPENING_BRACKET, "punctuation.opening_bracket", PER_CHARACTER, "Opening brackets") \
    X(CLOSING_BRACKET, "punctuation.closing_bracket", PER_CHARACTER, "Closing brackets") \
    X(OPENING_QUOTE, "punctuation.opening_quote", PER_CHARACTER, "Opening quotation marks") \
    X(CLOSING_QUOTE, "punctuation.closing_quote", PER_CHARACTER, "Closing quotation marks") \
    X(STRAIGHT_QUOTE, "punctuation.straight_quote", PER_CHARACTER, "Straight double quotes") \
    X(APOSTROPHE, "punctuation.apostrophe", PER_CHARACTER, "Apostrophes") \
    X(CURRENCY, "punctuation.currency", PER_CHARACTER, "Currency signs") \
    X(PER_CENT, "punctuation.per_cent", PER_CHARACTER, "Per cent signs") \
    X(MATHEMATICAL, "punctuation.mathematical", PER_CHARACTER, "Mathematical signs") \
    X(AMPERSAND, "punctuation.ampersand", PER_CHARACTER, "Ampersands") \
    X(AT, "punctuation.at", PER_CHARACTER, "@ outside a mention") \
    X(HASH, "punctuation.hash", PER_CHARACTER, "# outside a hashtag") \
    X(BACKSLASH, "punctuation.backslash", PER_CHARACTER, "Backslashes") \
    X(BAR, "punctuation.bar", PER_CHARACTER, "Vertical bars") \
    X(CARET, "punctuation.caret", PER_CHARACTER, "Carets") \
    X(BULLET, "punctuation.bullet", PER_CHARACTER, "Bullets and middle dots") \
    X(DEGREE, "punctuation.degree", PER_CHARACTER, "Degree signs") \
    X(TRADE_MARK, "punctuation.trade_mark", PER_CHARACTER, "Copyright and trade marks") \
    X(SPACES, "punctuation.spaces", PER_CHARACTER, "Spaces") \
    X(LINE_BREAKS, "punctuation.line_breaks", PER_CHARACTER, "Line breaks") \
    X(ELLIPSIS, "punctuation.ellipsis", COUNT, "Ellipses") \
    X(MIXED_MARKS, "punctuation.mixed_marks", COUNT, "? and ! together") \
    X(UNOPENED, "punctuation.unopened", COUNT, "Sentences with ? or ! but no ¿ or ¡") \
    X(NO_FINAL_MARK, "punctuation.no_final_mark", COUNT, "1 if the last sentence has no closing mark") \
    X(ENCLOSED_QUOTES, "punctuation.enclosed.quotes", COUNT, "Spans in quotation marks") \
    X(ENCLOSED_BRACKETS, "punctuation.enclosed.brackets", COUNT, "Spans in brackets") \
    X(ENCLOSED_ASTERISKS, "punctuation.enclosed.asterisks", COUNT, "Spans between asterisks") \
    X(HASHTAGS, "punctuation.hashtags", COUNT, "Hashtags") \
    X(MENTIONS, "punctuation.mentions", COUNT, "Mentions") \
    X(MENTIONS_INSIDE, "punctuation.mentions.inside", COUNT, "Mentions inside the text, not at its head") \
    X(LINKS, "punctuation.links", COUNT, "Links") \
    X(EMOJI, "punctuation.emoji", COUNT, "Emoji") \
    X(EMOJI_REPEATED, "punctuation.emoji.repeated", COUNT, "Emoji that repeat the one before") \
    X(EMOJI_FLAGS, "punctuation.emoji.flags", COUNT, "Flags") \
    X(EMOJI_SKIN_TONES, "punctuation.emoji.skin_tones", COUNT, "Emoji with a skin tone") \
    X(EMOTICONS, "punctuation.emoticons", COUNT, "Faces made of characters") \
    X(REPLY_TO_MAN, "punctuation.reply.to_man", COUNT, "Replies to a man's name: @JuanP, or @jp Juan") \
    X(REPLY_TO_WOMAN, "punctuation.reply.to_woman", COUNT, "Replies to a woman's name") \
    \
    X(ENTITY_PERSON, "topics.entity.person", PER_WORD, "Names of people") \
    X(ENTITY_PLACE, "topics.entity.place", PER_WORD, "Names of places") \
    X(ENTITY_ORGANISATION, "topics.entity.organisation", PER_WORD, "Names of organisations") \
    X(ENTITY_OTHER, "topics.entity.other", PER_WORD, "Other proper names") \
    \
    X(TARGET_OTHERS, "feelings.target.others", COUNT, "Insults aimed at anyone but the writer") \
    X(TARGET_YOU, "feelings.target.you", COUNT, "Insults aimed at the reader") \
    X(TARGET_PREDICATE, "feelings.target.predicate", COUNT, "Insults after a second-person verb: eres un pendejo") \
    X(TARGET_VOCATIVE, "feelings.target.vocative", COUNT, "Insults used as a form of address: cállate, pendejo") \
    X(TARGET_MENTION, "feelings.target.mention", COUNT, "Insults next to a mention") \
    X(TARGET_DEMONSTRATIVE, "feelings.target.demonstrative", COUNT, "Insults after a demonstrative: ese pendejo") \
    X(TARGET_THIRD, "feelings.target.third", COUNT, "Insults aimed at a third person") \
    X(TARGET_GROUP, "feelings.target.group", COUNT, "Insults aimed at a group") \
    X(TARGET_IDENTITY, "feelings.target.identity", COUNT, "Insults attached to an identity word: pinches gringos") \
    X(TARGET_SELF, "feelings.target.self", COUNT, "Insults aimed at the writer: qué pendeja estoy") \
    X(TARGET_THING, "feelings.target.thing", COUNT, "Rude words aimed at a thing: pinche frío") \
    X(TARGET_NEGATED, "feelings.target.negated", COUNT, "Insults that are denied: no eres tonta") \
    X(TARGET_QUOTED, "feelings.target.quoted", COUNT, "Insults that are quoted or reported: dicen que son unos nacos") \
    X(HOSTILITY_NEGATED, "feelings.disowned.negated", COUNT, "Hostile acts that are denied: nunca te voy a pegar") \
    X(HOSTILITY_QUOTED, "feelings.disowned.quoted", COUNT, "Hostile acts that are quoted or reported: me dijo te voy a matar") \
    X(TARGET_UNCLEAR, "feelings.target.unclear", COUNT, "Insults with no clear target") \
    X(TARGET_FEMININE, "feelings.target.feminine", COUNT, "Insults to others in the feminine") \
    X(POSITION_OPENS, "feelings.position.opens", COUNT, "1 if the first word is an insult") \
    X(POSITION_ENDS, "feelings.position.ends", COUNT, "1 if the last word is an insult") \
    X(POSITION_LONGEST_RUN, "feelings.position.longest_run", COUNT, "Most rude words in a row around an insult") \
    X(SWEARING_AT_YOU, "feelings.swearing_at_you", COUNT, "Sentences with swearing and the second person") \
    X(SWEARING_ABOUT_ME, "feelings.swearing_about_me", COUNT, "Sentences with swearing and only the first person") \
    X(NEGATIVE_ABOUT_YOU, "feelings.negative_about_you", COUNT, "Sentences with a negative word and the second person") \
    X(NEGATIVE_ABOUT_IDENTITY, "feelings.negative_about_identity", COUNT, "Sentences with an identity word and a negative or violent one") \
    X(VIOLENCE_AT_YOU, "feelings.violence_at_you", COUNT, "Violent verbs whose object is the reader: te golpeo") \
    X(LAUGHTER, "feelings.laughter", COUNT, "Written laughter") \
    X(LAUGHTER_LENGTH, "feelings.laughter.length", COUNT, "Letters in the longest laugh") \
    X(LAUGHTER_WITH_INSULT, "feelings.laughter.with_insult", COUNT, "1 if there is both laughter and an insult") \
    X(POLARITY_NEGATED_POSITIVE, "feelings.polarity.negated_positive", COUNT, "Positive words after a negation") \
    X(POLARITY_NEGATED_NEGATIVE, "feelings.polarity.negated_negative", COUNT, "Negative words after a negation") \
    X(POLARITY_INTENSIFIED, "feelings.polarity.intensified", COUNT, "Positive or negative words after an intensifier") \
    X(POLARITY_SUM, "feelings.polarity.sum", VALUE, "Sum of word polarities: 1, or 2 if strong or intensified; negation reverses them") \
    X(POLARITY_MINIMUM, "feelings.polarity.minimum", VALUE, "The lowest polarity of a word") \
    X(POLARITY_MAXIMUM, "feelings.polarity.maximum", VALUE, "The highest polarity of a word") \
    X(POLARITY_EMOJI, "feelings.polarity.emoji", VALUE, "Mean polarity of the emoji, from -1 to 1")
/* clang-format on */

#define AS_CONSTANT(constant, name, unit, definition) F_##constant,
enum feature { FEATURE_TABLE(AS_CONSTANT) NCODED_FEATURES };

#endif
