/* Runs a batch system's command, without the user's variables that would change what it does. */
#ifndef FRAGSIM_BATCH_COMMAND_H
#define FRAGSIM_BATCH_COMMAND_H

#include "base/os/exchange.h"

/* As exchange_run and exchange_run_words. */
int batch_run(Exchange *exchange, const char *const *arguments, Error *error);
int batch_run_words(Exchange *exchange, Words *command, Error *error);

#define BATCH_RUN(exchange, error, ...) \
    batch_run(exchange, (const char *const[]){__VA_ARGS__, NULL}, error)

#endif
