/* Our own files, such as "lexicons" or "models/default.model". */
#ifndef COMMON_BASE_DATA_H
#define COMMON_BASE_DATA_H

/* They are found from the file that holds this code, be it a program or the shared library: in
 * ../share/bronca once installed and in .. in a checkout, so both can be moved. The caller frees
 * the path. */
char *data_path(const char *name);

#endif
