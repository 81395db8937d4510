/* A pool file of the simulator ELiSE: JSON whose `loads` are texts of JSON, one for each case. */
#ifndef FRAGSIM_PROFILES_PAIR_POOL_H
#define FRAGSIM_PROFILES_PAIR_POOL_H

#include "profiles/pair_rows.h"

/* A time is the median of its runs, as ELiSE takes it. */
int pair_rows_read_pool(PairRows *rows, Input *input, Error *error);

#endif
