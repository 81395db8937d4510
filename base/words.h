/* A list of strings of its own, such as a command line. Start from {0}. Like a Text, it notes when
 * memory runs out, so that writers need not test each addition. */
#ifndef FRAGSIM_BASE_WORDS_H
#define FRAGSIM_BASE_WORDS_H

#include "base/text.h"

typedef struct {
    char **items; /* followed by NULL, unless there are none */
    size_t count, capacity;
    bool failed;
} Words;

void words_free(Words *words);
int words_check(const Words *words, Error *error);

void words_add(Words *words, const char *word);
void words_format(Words *words, const char *format, ...) PRINTF_LIKE(2, 3);
/* Up to a NULL. */
void words_add_all(Words *words, const char *const *more);
#define WORDS_ADD(words, ...) words_add_all(words, (const char *const[]){__VA_ARGS__, NULL})

static inline const char *const *words_list(const Words *words)
{
    return (const char *const *)words->items;
}

/* As one would type them to a shell. */
void words_add_quoted(Text *out, const Words *words);

#endif
