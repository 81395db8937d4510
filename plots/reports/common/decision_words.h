/* A decision in words for a reader who knows no mode, metric or option by name. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_WORDS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_WORDS_H

#include "plots/reports/common/decision_tables.h"

/* "giving jobs more nodes than they need, where nodes would stand idle", by a row's settings. */
Label widening_phrase(const Table *table, size_t row);
/* "cuts the mean wait by 12%", for a row's metric and a time that is multiplied by `ratio`. With
 * `is_tentative`, "may cut". */
Label effect_phrase(const Table *table, size_t row, double ratio, bool is_tentative);
/* "the mean wait" */
const char *metric_in_words(const Table *table, size_t row);
/* A sentence on a row's `speedup_low` and `speedup_high`; empty if it has none. */
Label interval_sentence(const Table *table, size_t row);

/* A paragraph on what the decision's setting does to a job. */
void describe_setting(Text *out, const Table *decision);

/* What the verdict is about. */
typedef struct {
    Label change;      /* such as widening_phrase gives */
    double ratio;      /* of the metric after to before */
    Label scope;       /* such as " on 16 nodes", or empty */
    bool is_flattered; /* by a profile that holds only programs that gain */
} Proposal;

/* Sets the headline, and ends the sequel with the reason. The caller may have begun the sequel with
 * one sentence, unless the model misleads. */
void tell_verdict(Answer *answer, const DecisionTables *tables, const Proposal *proposal);

#endif
