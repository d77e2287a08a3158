/* The options of every program that reads users' files. */
#ifndef FILTERS_CLI_INPUT_OPTIONS_H
#define FILTERS_CLI_INPUT_OPTIONS_H

#include "common/formats/records/options.h"
#include "filters/cli/program.h"

/* clang-format off */
#define INPUT_OPTION_SPECS(options)                                                                \
    {"format", INPUT_FORMAT_NAMES, "the form of the input (default: auto)",                        \
     .choice = &(options).format},                                                                 \
    {"encoding", "E", "its encoding, as iconv names it (default: UTF-8)",                          \
     .text = &(options).encoding},                                                                 \
    {"records", "PATH", "where the posts are in JSON, such as data.comments",                      \
     .text = &(options).records_path},                                                             \
    {"sheet", "S", "a workbook's sheet, by name or number (default: the first)",                   \
     .text = &(options).sheet},                                                                    \
    {"skip-lines", "N", "drop the first N lines of each file", .count = &(options).skipped_lines}, \
    {"columns", "NAME,...", "the columns of input without a header", .text = &(options).columns},  \
    {"text-column", "C", "the text's column, by name or number",                                   \
     .text = &(options).chosen[COLUMN_TEXT]},                                                      \
    {"label-column", "C,...", "the label's column, or those of several labels",                    \
     .text = &(options).chosen[COLUMN_LABEL]},                                                     \
    {"optional-label", NULL, "accept a file without labels", .flag = &(options).optional_label},   \
    {"id-column", "C", "the id's column", .text = &(options).chosen[COLUMN_ID]},                   \
    {"where", "C=VALUE,...", "keep only rows with one of these values; C!=... drops them",         \
     .list = &(options).conditions},                                                               \
    {"positive", "VALUE,...", "the labels that mean 1; others mean 0", .text = &(options).positive},\
    {"labels", "FILE", "take the labels from FILE, by id or one a line",                           \
     .text = &(options).labels_path},                                                              \
    {"rejects", "FILE", "add bad records to FILE and carry on", .text = &(options).rejects_path}
/* clang-format on */

/* Exits with EXIT_USAGE if the options contradict each other. Returns the files to read: the
 * operands, or standard input if there are none. */
struct arguments input_files(const struct input_options *options, struct arguments operands);

#endif
