/* A CSV file held in memory as text, for code that takes results by column name. */
#ifndef FRAGSIM_BASE_IO_TABLE_H
#define FRAGSIM_BASE_IO_TABLE_H

#include "base/text.h"

typedef struct {
    char *path;
    size_t rows, columns;
    Text cells;     /* the header and then each row, every cell terminated */
    size_t *starts; /* of each cell */
    size_t capacity;
} Table;

/* Call table_free whether or not it fails. */
int table_read(Table *table, const char *path, Error *error);
/* The same from text in memory. */
int table_parse(Table *table, const char *name, const Text *csv, Error *error);
void table_free(Table *table);

/* Fails unless each of the NULL-terminated columns is there and holds only numbers and empty cells.
 */
int table_require_numbers(const Table *table, const char *const *columns, Error *error);

const char *table_column_name(const Table *table, size_t column);
/* "" if there is no such column. */
const char *table_text(const Table *table, size_t row, const char *column);
/* NAN if the cell is empty or no number. */
double table_number(const Table *table, size_t row, const char *column);
bool table_is(const Table *table, size_t row, const char *column, const char *text);
/* True if the rows do not all agree in this column. */
bool table_varies(const Table *table, const char *column);
/* The first row that has this text in the column; `rows` if there is none. */
size_t table_find(const Table *table, const char *column, const char *text);

#endif
