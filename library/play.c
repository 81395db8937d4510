#include "library/play.h"

#include "study/replay/run_folder.h"
#include "study/replay/surprises.h"

/* The summary's name for a policy or a mode that is the caller. */
#define PROGRAM "program"

static int take_options(Play *play, Error *error)
{
    RunSettings *settings = &play->settings.run;
    if (own_settings_init(&play->settings, play->given, error) < 0)
        return -1;
    run_take_fitted(settings, play->loaded->sources.fitted);
    settings_take_files(settings, &play->loaded->settings.run);
    return 0;
}

/* The options that all widening modes share then apply as under `always`, and its own do not. */
static int let_caller_pick_widths(Play *play, Error *error)
{
    static const size_t of_always[] = {REPLAY_OPTION(width), REPLAY_OPTION(width_rule),
                                       REPLAY_OPTION(min_efficiency)};
    ReplaySettings *replay = &play->settings.run.replay;
    ReplaySettings preset = replay_settings_preset();
    replay->fragment = MODE_OFF;
    for (size_t i = 0; i < COUNT_OF(of_always); i++) {
        if (!play->settings.run.is_given[of_always[i]])
            replay_setting_put(replay, of_always[i], replay_setting(&preset, of_always[i]));
        if (replay_option_check(replay, &preset, of_always[i], true, error) < 0)
            return -1;
    }
    play->picks_widths = true;
    return option_set(&replay_options[REPLAY_OPTION(fragment)], replay, "always", "", error);
}

static int settle(Play *play, Error *error)
{
    RunSettings *settings = &play->settings.run;
    const Sources *sources = &play->loaded->sources;
    play->given_node_size = run_node_size_as_read(settings);
    play->explanation.id = settings->explain;
    play->pair.compares_recorded = settings->compare_recorded;
    return run_check_options(settings, error) < 0 ||
                   run_check_workload(settings, &sources->workload, error) < 0
               ? -1
               : run_find_machine(settings, sources, &play->machine, error);
}

static ReplayInputs inputs_of(Play *play)
{
    ReplayInputs inputs = sources_inputs(&play->loaded->sources);
    inputs.explanation = play->explanation.id ? &play->explanation : NULL;
    inputs.wants_indicators = inputs.wants_nodes = true;
    inputs.wants_breakdown = play->settings.run.replay.cluster;
    return inputs;
}

/* The mode comes first, so that its functions find the rest. */
typedef struct {
    Mode mode;
    CallersRule callers;
    FragsimDecision decision;
} RuledMode;

static void ask_rule(void *context, Simulation *simulation, RequestId first)
{
    Widening *widening = context;
    RuledMode *ruled = (RuledMode *)widening->mode;
    FragsimDecision *decision = &ruled->decision;
    decision->widening = widening;
    decision_open_to_look(decision, simulation);
    for (RequestId job = first; job < simulation->arrived; job++) {
        int64_t nodes = ruled->callers.rule(ruled->callers.context, decision, job);
        if ((nodes < 0 ? decision_refuse(decision, job, "made the width rule fail")
                       : decision_widen_arrival(decision, job, nodes)) < 0) {
            simulation->scheduler.failure = decision->error.text;
            break;
        }
    }
    decision_close(decision);
}

int play_run(Play *play, const atomic_bool *stop, Error *error)
{
    const RunSettings *settings = &play->settings.run;
    if (take_options(play, error) < 0)
        return -1;
    if (play->width_rule.rule && settings->is_given[REPLAY_OPTION(fragment)])
        return FAIL(error, "the width rule takes the place of a mode, so leave out --fragment");
    if ((play->width_rule.rule && let_caller_pick_widths(play, error) < 0) ||
        settle(play, error) < 0)
        return -1;
    RuledMode ruled = {{PROGRAM, .arriving = ask_rule}, .callers = play->width_rule};
    ReplayInputs inputs = inputs_of(play);
    inputs.mode = play->picks_widths ? &ruled.mode : NULL;
    inputs.ticker.stop = stop;
    play->pair.fitted = play->loaded->sources.fitted;
    int status =
        pair_run(&play->pair, inputs, settings->replay, play->machine, KEEP_FOR_LATER, error);
    decision_free(&ruled.decision);
    return status;
}

static int make_way_for_program(RunSettings *settings, Error *error)
{
    ReplaySettings preset = replay_settings_preset();
    const Mode *mode = mode_at((size_t)settings->replay.fragment);
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        if (!replay_option_picks_policy(i) || i == REPLAY_OPTION(order))
            continue;
        if (settings->is_given[i])
            return FAIL(error, "a program that steps is the policy, so leave out --%s",
                        replay_options[i].name);
        replay_setting_put(&settings->replay, i, replay_setting(&preset, i));
    }
    settings->picks_policy = true;
    if (mode->options & (TAKES_OBJECTIVE | TAKES_PAIRING))
        return FAIL(error,
                    "--fragment %s rehearses the policy, so a program cannot step through it",
                    mode->name);
    return 0;
}

int play_begin_stepping(Play *play, Error *error)
{
    RunSettings *settings = &play->settings.run;
    if (play->width_rule.rule)
        return FAIL(error, "a program that steps gives each width as it starts the job, and can "
                           "have no width rule");
    if (take_options(play, error) < 0 ||
        (!settings->is_given[REPLAY_OPTION(fragment)] && let_caller_pick_widths(play, error) < 0) ||
        make_way_for_program(settings, error) < 0 || settle(play, error) < 0)
        return -1;
    return stepping_begin(&play->stepping, &play->pair.replay, inputs_of(play), settings->replay,
                          play->machine, play->picks_widths, error);
}

void play_free(Play *play)
{
    stepping_free(&play->stepping);
    pair_free(&play->pair);
    explanation_free(&play->explanation);
    schedule_columns_free(&play->schedule);
    text_free(&play->summary);
    own_settings_free(&play->settings);
    *play = (Play){0};
}

int play_step(Play *play, Error *error)
{
    int status = stepping_advance(&play->stepping, error);
    return status ? status : pair_take_alone(&play->pair, inputs_of(play), play->machine, error);
}

void play_add_warnings(Text *lines, const Play *play)
{
    ReplaySettings settings = play->settings.run.replay;
    if (play->picks_widths && !play->pair.replay.metrics.fragmented)
        settings = replay_settings_off(settings);
    surprises_of_replay(lines, &play->pair, &settings, &play->loaded->sources);
    if (!play->picks_widths)
        surprises_of_fragmenting(lines, &play->pair, &settings, &play->loaded->sources);
}

static bool name_program(cJSON *summary, const char *key)
{
    return cJSON_SetValuestring(cJSON_GetObjectItem(summary, key), PROGRAM);
}

int play_make_summary(Play *play, Error *error)
{
    if (play->summary.size && !play->summary.failed)
        return 0;
    text_free(&play->summary);
    cJSON *json = pair_json(&play->pair);
    json_add_and_delete(
        &play->summary,
        json_if_whole(json, json && (!play->pair.is_alone || name_program(json, "policy")) &&
                                (!play->picks_widths || name_program(json, "fragment"))));
    return text_check(&play->summary, error);
}

int play_make_schedule(Play *play, Error *error)
{
    if (play->schedule.columns)
        return 0;
    if (!play->has_nodes && pair_find_nodes(&play->pair, inputs_of(play), error) < 0)
        return -1;
    play->has_nodes = true;
    int status = schedule_columns_init(&play->schedule, &play->pair, inputs_of(play),
                                       workload_name(&play->settings.run.sources).text, error);
    if (status < 0)
        schedule_columns_free(&play->schedule);
    return status;
}
