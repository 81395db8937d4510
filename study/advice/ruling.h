/* From a candidate's checks to a verdict, its reason and the next step. */
#ifndef FRAGSIM_STUDY_ADVICE_RULING_H
#define FRAGSIM_STUDY_ADVICE_RULING_H

#include "study/advice/checks.h"

typedef enum { ADVICE_UNKNOWN, ADVICE_KEEP, ADVICE_TRIAL, ADVICE_ADOPT } Advice;
const char *advice_name(Advice advice);

typedef struct {
    Advice advice;
    char reason[sizeof(Checked) + 128];
    const char *next_step;
} Ruling;

Ruling ruling_on(const Evidence *evidence);

#endif
