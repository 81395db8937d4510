#include "study/advice/question.h"

#include <math.h>

const Option tolerance_options[] = {
    {"tolerance", OPTION_PERCENT, 0, "PERCENT",
     "how much worse another metric, a width group or an account may get", .preset = "10",
     .most = 10000},
    {0},
};

static Time time_of(double seconds)
{
    return seconds >= 0 && seconds * SECOND <= (double)TIME_LIMIT ? llround(seconds * SECOND)
                                                                  : TIME_NONE;
}

ModelTrust model_trust_of(const Fitted *fitted)
{
    return (ModelTrust){fitted->trust.text, NULL, time_of(fitted->recorded_wait),
                        time_of(fitted->simulated_wait)};
}

size_t question_repeats(const Question *question)
{
    return MIN(MAX(question->repeats, 1), MOST_REPEATS);
}

int64_t question_seed(const Question *question, int64_t seed, size_t repeat)
{
    return question->seed_of ? question->seed_of(seed, repeat)
                             : (seed + (int64_t)repeat) % (SEED_LIMIT + 1);
}
