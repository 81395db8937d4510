#include "npb_runner/launch/meeting.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/os/child.h"
#include "npb_runner/launch/company.h"

/* One copy of one program, whose launches follow each other. */
typedef struct {
    Flight flight;
    bool is_flying;
    size_t turn; /* its latest */
    int ended;
} Lane;

/* One launch. */
typedef struct {
    Launch launch;
    cJSON *run; /* once it has ended */
    Company company;
} Turn;

typedef struct {
    const Launchpad *pad;
    const Meeting *meeting;
    size_t *number;
    Lane *lanes;
    size_t lane_count;
    Turn *turns;
    Presence *presences; /* by turn */
    size_t count, turn_capacity, presence_capacity;
    bool timed[2]; /* by half: a run of it counts */
    bool failed;
} Stage;

static size_t copies_on(const Plan *plan, const Meeting *meeting, size_t side)
{
    return (size_t)plan_copies(plan, meeting->series[side], meeting->series[1 - side]);
}

size_t meeting_lanes(const Plan *plan, const Meeting *meeting)
{
    return copies_on(plan, meeting, 0) + copies_on(plan, meeting, 1);
}

Launch meeting_launch(const Plan *plan, const Meeting *meeting, size_t lane)
{
    size_t on_first = copies_on(plan, meeting, 0);
    size_t side = lane >= on_first;
    RunKey key = plan_halved(plan, meeting->series[side]);
    return (Launch){.kind = KIND_SHARED,
                    .key = key,
                    .repeat = meeting->repeat,
                    .program = &meeting->series[side]->command,
                    .half = (int32_t)side + 1,
                    .first = (int32_t)(lane - side * on_first) * key.nodes};
}

static int start(Stage *stage, Lane *lane, Error *error)
{
    Launch launch = meeting_launch(stage->pad->plan, stage->meeting, (size_t)(lane - stage->lanes));
    launch.number = ++*stage->number;
    Stay *stays = calloc((size_t)launch.key.nodes, sizeof *stays);
    if (!stays || !ARRAY_RESERVE(stage->turns, stage->turn_capacity, stage->count + 1) ||
        !ARRAY_RESERVE(stage->presences, stage->presence_capacity, stage->count + 1)) {
        free(stays);
        return FAIL_MEMORY(error);
    }
    lane->turn = stage->count++;
    stage->turns[lane->turn] = (Turn){.launch = launch};
    stage->presences[lane->turn] = (Presence){launch.half, launch.first, launch.key.nodes, stays};
    lane->is_flying = launch_start(stage->pad, &launch, &lane->flight, error) == 0;
    return lane->is_flying ? 0 : -1;
}

/* Of the launches that still run, or have only just ended. */
static int read_stays(Stage *stage, Error *error)
{
    for (size_t i = 0; i < stage->count; i++)
        if (!stage->turns[i].run && launch_read_stays(stage->pad, &stage->turns[i].launch,
                                                      stage->presences[i].stays, error) < 0)
            return -1;
    return 0;
}

static bool is_good(const Turn *turn, double least_share)
{
    return turn->run && !run_has_failed(turn->run) && turn->company.from_start &&
           turn->company.share >= least_share;
}

static double least_share(const Stage *stage)
{
    return stage->pad->plan->settings->min_overlap / 100;
}

static bool is_over(const Stage *stage)
{
    bool has_rounds_left = false;
    for (size_t i = 0; i < stage->lane_count; i++)
        has_rounds_left |= stage->lanes[i].ended < MOST_ROUNDS;
    return stage->failed || (stage->timed[0] && stage->timed[1]) || !has_rounds_left;
}

static int take_ended(Stage *stage, Lane *lane, Error *error)
{
    Turn *turn = &stage->turns[lane->turn];
    if (read_stays(stage, error) < 0)
        return -1;
    lane->is_flying = false;
    lane->ended++;
    if (!(turn->run = launch_finish(stage->pad, &lane->flight, error)))
        return -1;
    turn->company = company_of(&stage->presences[lane->turn], stage->presences, stage->count);
    stage->failed = run_has_failed(turn->run);
    stage->timed[turn->launch.half - 1] |= is_good(turn, least_share(stage));
    return 0;
}

static int perform(Stage *stage, Error *error)
{
    for (Lane *lane = stage->lanes; lane < stage->lanes + stage->lane_count; lane++)
        if (start(stage, lane, error) < 0)
            return -1;
    for (;;) {
        for (Lane *lane = stage->lanes; lane < stage->lanes + stage->lane_count; lane++) {
            if (interrupted())
                return FAIL(error, "interrupted");
            if (!launch_has_ended(stage->pad, &lane->flight))
                continue;
            if (take_ended(stage, lane, error) < 0)
                return -1;
            if (is_over(stage))
                return 0;
            if (start(stage, lane, error) < 0)
                return -1;
        }
        if (stage->pad->tick)
            stage->pad->tick(stage->pad->context);
        children_await(TICK_SECONDS);
    }
}

/* Of a half's runs, the one that came nearest to counting. */
static Turn *best_on(const Stage *stage, int32_t half)
{
    Turn *best = NULL;
    for (Turn *turn = stage->turns; turn < stage->turns + stage->count; turn++)
        if (turn->run && turn->launch.half == half &&
            (!best || (turn->company.from_start == best->company.from_start
                           ? turn->company.share > best->company.share
                           : turn->company.from_start)))
            best = turn;
    return best;
}

static bool give_up(Stage *stage)
{
    Error why;
    Turn *best = best_on(stage, stage->timed[0] ? 2 : 1);
    if (best->company.from_start)
        error_write(&why,
                    "its partner ran for only %.0f%% of it, and was restarting for the rest; "
                    "use longer runs, or lower --min-overlap",
                    floor(100 * best->company.share));
    else
        error_write(&why, "it never began after its partner; use longer runs");
    stage->failed = true;
    return run_conclude(best->run, RUN_TOO_SHORT, why.text);
}

/* Where some of a program's runs saw no restart of the partner, only those count. */
static const char *reason_not_to_count(const Stage *stage, const Turn *turn)
{
    if (stage->failed)
        return "another run of this meeting failed";
    if (!turn->company.from_start)
        return "it began before its partner, or on a node without one";
    bool has_whole = best_on(stage, turn->launch.half)->company.share >= WHOLE_SHARE;
    return is_good(turn, has_whole ? WHOLE_SHARE : least_share(stage))
               ? NULL
               : "its partner was restarting for a part of it";
}

static bool describe(const Stage *stage, const Turn *turn)
{
    const Launch *launch = &turn->launch;
    RunKey partner = plan_halved(stage->pad->plan, stage->meeting->series[2 - launch->half]);
    const char *reason = run_has_failed(turn->run) ? NULL : reason_not_to_count(stage, turn);
    return (!reason || run_conclude(turn->run, RUN_UNPAIRED, reason)) &&
           (run_is_good(turn->run, KIND_SHARED) ||
            cJSON_ReplaceItemInObject(turn->run, "seconds", cJSON_CreateNull())) &&
           run_name_partner(turn->run, &partner) &&
           json_put_real(turn->run, "meeting", (double)stage->turns->launch.number) &&
           json_put_real(turn->run, "half", launch->half) &&
           json_put_real(turn->run, "first_node", launch->first) &&
           json_put_real(turn->run, "overlap", round(turn->company.share * 1e6) / 1e6);
}

static cJSON *collect(Stage *stage, Error *error)
{
    cJSON *runs = cJSON_CreateArray();
    bool whole = stage->failed || (stage->timed[0] && stage->timed[1]) || give_up(stage);
    for (const Turn *turn = stage->turns; whole && turn < stage->turns + stage->count; turn++)
        whole = !turn->run ||
                (describe(stage, turn) && json_put(runs, NULL, cJSON_Duplicate(turn->run, true)));
    if (!whole)
        (void)FAIL_MEMORY(error);
    return json_if_whole(runs, whole);
}

static void clear(Stage *stage, bool is_recorded)
{
    for (size_t i = 0; stage->lanes && i < stage->lane_count; i++)
        if (stage->lanes[i].is_flying)
            launch_abandon(stage->pad, &stage->lanes[i].flight);
    for (size_t i = 0; i < stage->count; i++) {
        if (!is_recorded)
            launch_forget(stage->pad, &stage->turns[i].launch);
        cJSON_Delete(stage->turns[i].run);
        free(stage->presences[i].stays);
    }
    free(stage->lanes);
    free(stage->turns);
    free(stage->presences);
}

cJSON *meeting_run(const Launchpad *pad, const Meeting *meeting, size_t *number, Error *error)
{
    Stage stage = {pad, meeting, number, .lane_count = meeting_lanes(pad->plan, meeting)};
    stage.lanes = calloc(stage.lane_count, sizeof *stage.lanes);
    int status = stage.lanes ? perform(&stage, error) : FAIL_MEMORY(error);
    cJSON *runs = status < 0 ? NULL : collect(&stage, error);
    clear(&stage, runs);
    return runs;
}
