/* The model of a site on which `advise` tries its settings: a fitted folder's, one that is fitted
 * to the log, or for a log with no recorded waits, the machine as it is given. */
#ifndef FRAGSIM_STUDY_ADVICE_MODEL_H
#define FRAGSIM_STUDY_ADVICE_MODEL_H

#include "study/advice/question.h"
#include "study/fit/verdict.h"

/* Start from {0}, and do not move it. */
typedef struct {
    Sources *sources;
    bool is_fitted_here;
    Fit fit;
    Verdict verdict;
    Cluster cluster; /* this and `files` borrow from the fit and the sources */
    SiteFiles files;
    /* What the search and the checks take: */
    ReplayInputs inputs;
    ReplaySettings settings; /* with no fragmentation */
    Machine machine;
    ModelTrust trust;
} AdvisedSite;

/* Reads the log and what the settings name, of which the model keeps the size, the cluster, the
 * seed and all that has a meaning only with fragmentation. It refuses what no advice can be given
 * on. Call advised_site_free whether or not it fails. */
int advised_site_read(AdvisedSite *site, Sources *sources, SourceSettings *files,
                      ReplaySettings settings, bool digests, Error *error);
/* The slow part. */
int advised_site_fit(AdvisedSite *site, Ticker ticker, Error *error);
void advised_site_free(AdvisedSite *site);

static inline bool advised_site_is_fitted(const AdvisedSite *site)
{
    return site->is_fitted_here || site->sources->fitted;
}

#endif
