/* What a decision holds, for the files that reach it and write it. */
#ifndef FRAGSIM_STUDY_ADVICE_DECIDED_H
#define FRAGSIM_STUDY_ADVICE_DECIDED_H

#include "study/advice/ruling.h"

/* A setting that was considered. */
typedef struct {
    Text options, failed;
    double speedup;
    const char *verdict; /* NULL unless it was checked */
} Tried;

struct Decision {
    Question question;
    Arms arms;
    Evidence *evidence; /* of the candidate that it is about */
    Ruling ruling;
    Tried *tried;
    size_t tried_count, tried_capacity;
    size_t chosen; /* among those */
};

#endif
