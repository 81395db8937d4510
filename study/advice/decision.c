#include "study/advice/decision.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "study/advice/decided.h"

/* NULL when memory ran out. */
static Tried *add_tried(Decision *decision, const Candidate *candidate, double speedup)
{
    if (!ARRAY_RESERVE(decision->tried, decision->tried_capacity, decision->tried_count + 1))
        return NULL;
    Tried *tried = &decision->tried[decision->tried_count++];
    *tried = (Tried){.speedup = speedup};
    candidate_add_options(&tried->options, candidate);
    return tried->options.failed ? NULL : tried;
}

bool decision_note_tried(Decision *decision, const Candidate *candidate, double speedup)
{
    Tried *added = add_tried(decision, candidate, speedup);
    for (const Tried *tried = decision->tried; added && tried < added && tried->verdict; tried++)
        if (strcmp(text_string(&tried->options), text_string(&added->options)) == 0) {
            text_free(&added->options);
            decision->tried_count--;
            break;
        }
    return added;
}

static void note_outcome(Tried *tried, const Evidence *evidence, Advice advice)
{
    tried->verdict = advice_name(advice);
    text_clear(&tried->failed);
    for (CheckName check = 0; check < CHECK_COUNT; check++)
        if (evidence_fails(evidence, check))
            text_format(&tried->failed, "%s%s", tried->failed.size ? " " : "", check_name(check));
}

static void destroy_evidence(Evidence *evidence)
{
    if (evidence)
        evidence_free(evidence);
    free(evidence);
}

/* The further replays are spared for a candidate that has failed already. */
static int examine(Decision *decision, Evidence *evidence, Error *error)
{
    if (evidence_begin(evidence, &decision->arms, error) < 0 ||
        (ruling_on(evidence).advice >= ADVICE_TRIAL &&
         evidence_complete(evidence, &decision->arms, error) < 0))
        return -1;
    Tried *tried =
        add_tried(decision, &evidence->candidate, evidence_comparison(evidence)->speedup);
    if (!tried)
        return FAIL_MEMORY(error);
    note_outcome(tried, evidence, ruling_on(evidence).advice);
    return 0;
}

static int consider(Decision *decision, const Candidate *candidate, double significance,
                    Error *error)
{
    Evidence *evidence = calloc(1, sizeof *evidence);
    if (!evidence)
        return FAIL_MEMORY(error);
    evidence->candidate = *candidate;
    evidence->significance = significance;
    int status = examine(decision, evidence, error);
    if (status == 0 &&
        (!decision->evidence || ruling_on(evidence).advice > decision->ruling.advice)) {
        Evidence *outdone = decision->evidence;
        decision->evidence = evidence;
        decision->ruling = ruling_on(evidence);
        decision->chosen = decision->tried_count - 1;
        evidence = outdone;
    }
    destroy_evidence(evidence);
    return status;
}

/* The model, the curves and the length of the log are the same for every candidate. */
static bool may_be_bettered(const Decision *decision)
{
    const Evidence *evidence = decision->evidence;
    bool may_adopt = evidence->findings[CHECK_MODEL].result == CHECK_PASSED &&
                     !evidence_fails(evidence, CHECK_MEASURED);
    return decision->ruling.advice == ADVICE_KEEP ||
           (decision->ruling.advice == ADVICE_TRIAL && may_adopt);
}

/* The later candidates share one chance of a false gain, as large as that of the first. */
static int choose(Decision *decision, const Candidate *candidates, size_t count, Error *error)
{
    for (size_t i = 0; i == 0 || (i < count && may_be_bettered(decision)); i++)
        if (consider(decision, &candidates[i], SIGNIFICANCE / (double)(i ? count - 1 : 1), error) <
            0)
            return -1;
    if (evidence_complete(decision->evidence, &decision->arms, error) < 0)
        return -1;
    decision->ruling = ruling_on(decision->evidence);
    note_outcome(&decision->tried[decision->chosen], decision->evidence, decision->ruling.advice);
    return 0;
}

Decision *decision_reach(const Question *question, const Candidate *candidates, size_t count,
                         Error *error)
{
    assert(count);
    Decision *decision = calloc(1, sizeof *decision);
    if (!decision)
        return (void)FAIL_MEMORY(error), NULL;
    decision->question = *question;
    decision->arms.question = &decision->question;
    if (choose(decision, candidates, count, error) == 0)
        return decision;
    decision_destroy(decision);
    return NULL;
}

void decision_destroy(Decision *decision)
{
    if (!decision)
        return;
    for (size_t i = 0; i < decision->tried_count; i++) {
        text_free(&decision->tried[i].options);
        text_free(&decision->tried[i].failed);
    }
    free(decision->tried);
    destroy_evidence(decision->evidence);
    arms_free(&decision->arms);
    free(decision);
}

Advice decision_advice(const Decision *decision)
{
    return decision->ruling.advice;
}

const Candidate *decision_candidate(const Decision *decision)
{
    return &decision->evidence->candidate;
}

WidthRule decision_rule(const Decision *decision)
{
    return decision->evidence->contrast.runs[AFTER]->rule;
}

Arms *decision_arms(Decision *decision)
{
    return &decision->arms;
}
