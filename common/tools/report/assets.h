/* The style sheet, the script and the fixed parts of the page. report.mk makes each string from the
 * file of its name. The HTML is in both languages, as page_say takes it. */
#ifndef COMMON_TOOLS_REPORT_ASSETS_H
#define COMMON_TOOLS_REPORT_ASSETS_H

extern const char STYLE_CSS[], STYLE_CSS_HASH[];
extern const char QUEUE_JS[], QUEUE_JS_HASH[];
extern const char FILTERS_HTML[], REVIEW_HTML[];

#endif
