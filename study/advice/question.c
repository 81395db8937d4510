#include "study/advice/question.h"

#include <math.h>

const Option tolerance_options[] = {
    {"tolerance", OPTION_PERCENT, 0, "PERCENT",
     "how much worse another metric, a width group or an account may get", .preset = "10",
     .most = 10000},
    {0},
};

void candidate_add_options(Text *out, const Candidate *candidate)
{
    ReplaySettings preset = replay_settings_preset();
    ReplaySettings baseline = candidate->baseline;
    Words words = {0};
    Text value = {0};
    replay_settings_simplify(&baseline, &preset);
    baseline.seed = preset.seed;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        if (!replay_option_matters(&candidate->setting, i) ||
            replay_setting(&candidate->setting, i) == replay_setting(&baseline, i))
            continue;
        text_clear(&value);
        option_add_value(&value, &replay_options[i], &candidate->setting);
        words_format(&words, "--%s", replay_options[i].name);
        words_add(&words, text_string(&value));
    }
    words_add_quoted(out, &words);
    out->failed |= words.failed || value.failed;
    words_free(&words);
    text_free(&value);
}

static Time time_of(double seconds)
{
    return seconds >= 0 && seconds * SECOND <= (double)TIME_LIMIT ? llround(seconds * SECOND)
                                                                  : TIME_NONE;
}

ModelTrust model_trust(const char *trust, Time recorded_wait, Time model_wait)
{
    /* The fit's grades are relative to the recorded waits, so it calls any match with none poor. */
    if (recorded_wait == 0 && model_wait != TIME_NONE && model_wait <= 60 * SECOND)
        return (ModelTrust){.why_not = "no job waited in the log"};
    return (ModelTrust){trust, NULL, recorded_wait, model_wait};
}

ModelTrust model_trust_of(const Fitted *fitted)
{
    return model_trust(fitted->trust.text, time_of(fitted->recorded_wait),
                       time_of(fitted->simulated_wait));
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
