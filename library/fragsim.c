/* The calls of include/fragsim/fragsim.h: which may come when. */
#include "include/fragsim/fragsim.h"

#include <locale.h>
#include <stdlib.h>

#include "base/version.h"
#include "library/play.h"
#include "study/replay/surprises.h"

/* Each is a bit, so that a call can name all those in which it may come. */
typedef enum {
    EMPTY = 1,
    LOADED = 2,
    RUNNING = 4, /* which only a width rule sees */
    STEPPING = 8,
    ENDED = 16,
    FAILED = 32
} Phase;

struct FragsimSimulation {
    Phase phase;
    Words given;
    CallersRule width_rule;
    Loaded *loaded;
    Play play;
    atomic_bool stop;
    locale_t locale; /* C's: the program's own may write numbers with commas */
    Text warnings;
    Error error;
};

static bool is_in(FragsimSimulation *simulation, unsigned phases)
{
    if (!simulation || simulation->phase & phases)
        return simulation;
    Phase phase = simulation->phase;
    if (phase != FAILED) /* which keeps its reason */
        error_write(&simulation->error, "%s",
                    phase == EMPTY    ? "the simulation has no workload yet"
                    : phases == EMPTY ? "the simulation already has a workload"
                    : phases == ENDED ? "the simulation has not ended, so it has no results"
                    : phase == ENDED  ? "the simulation has ended; clone one before it begins"
                                      : "the simulation has begun");
    return false;
}

const char *fragsim_version(void)
{
    return FRAGSIM_VERSION;
}

FragsimSimulation *fragsim_create(void)
{
    FragsimSimulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation || !(simulation->locale = newlocale(LC_ALL_MASK, "C", NULL))) {
        free(simulation);
        return NULL;
    }
    simulation->phase = EMPTY;
    atomic_init(&simulation->stop, false);
    return simulation;
}

void fragsim_destroy(FragsimSimulation *simulation)
{
    if (!simulation || simulation->phase == RUNNING)
        return;
    play_free(&simulation->play);
    loaded_release(simulation->loaded);
    words_free(&simulation->given);
    text_free(&simulation->warnings);
    freelocale(simulation->locale);
    free(simulation);
}

const char *fragsim_error(const FragsimSimulation *simulation)
{
    return simulation ? simulation->error.text : "there is no simulation; memory may have run out";
}

const char *fragsim_warnings(const FragsimSimulation *simulation)
{
    return simulation ? text_string(&simulation->warnings) : "";
}

int fragsim_set(FragsimSimulation *simulation, const char *name, const char *value)
{
    if (!is_in(simulation, EMPTY | LOADED))
        return -1;
    Error *error = &simulation->error;
    if (!name || !value)
        return FAIL(error, "an option needs a name and a value");
    if (simulation->loaded && option_shapes_reading(name, &simulation->loaded->sources.workload))
        return FAIL(error, "%s has a say in what is read, so set it before the workload", name);
    locale_t before = uselocale(simulation->locale);
    int status = given_options_add(&simulation->given, name, value, error);
    uselocale(before);
    return status;
}

int fragsim_set_width_rule(FragsimSimulation *simulation, FragsimWidthRule *rule, void *context)
{
    if (!is_in(simulation, EMPTY | LOADED))
        return -1;
    simulation->width_rule = (CallersRule){rule, context};
    return 0;
}

static void warn_of_reading(FragsimSimulation *simulation, int64_t node_size)
{
    text_clear(&simulation->warnings);
    surprises_of_reading(&simulation->warnings, &simulation->loaded->sources.workload, node_size);
}

static void take_loaded(FragsimSimulation *simulation, Loaded *loaded)
{
    if (!(simulation->loaded = loaded))
        return;
    simulation->phase = LOADED;
    warn_of_reading(simulation, run_node_size_as_read(&loaded->settings.run));
}

int fragsim_load(FragsimSimulation *simulation, const char *const *paths, size_t count)
{
    if (!is_in(simulation, EMPTY))
        return -1;
    size_t named = 0;
    while (paths && named < count && paths[named])
        named++;
    if (!count || named < count)
        return FAIL(&simulation->error, "a workload needs one path or more, and none may be NULL");
    locale_t before = uselocale(simulation->locale);
    StringList list = {(const char **)paths, count, 0};
    take_loaded(simulation, loaded_create(&simulation->given, &list, NULL, &simulation->error));
    uselocale(before);
    return simulation->loaded ? 0 : -1;
}

int fragsim_load_columns(FragsimSimulation *simulation, const FragsimColumn *columns, size_t count,
                         size_t rows)
{
    if (!is_in(simulation, EMPTY))
        return -1;
    Error *error = &simulation->error;
    StringList name = {(const char *[]){"(columns)"}, 1, 0};
    Text csv = {0};
    locale_t before = uselocale(simulation->locale);
    if (columns_add_csv(&csv, columns, count, rows, error) == 0)
        take_loaded(simulation, loaded_create(&simulation->given, &name, text_string(&csv), error));
    uselocale(before);
    text_free(&csv);
    return simulation->loaded ? 0 : -1;
}

static Play *new_play(FragsimSimulation *simulation)
{
    simulation->play =
        (Play){simulation->loaded, &simulation->given, .width_rule = simulation->width_rule};
    return &simulation->play;
}

static void note_end(FragsimSimulation *simulation)
{
    simulation->phase = ENDED;
    warn_of_reading(simulation, simulation->play.given_node_size);
    play_add_warnings(&simulation->warnings, &simulation->play);
}

int fragsim_run(FragsimSimulation *simulation)
{
    if (!is_in(simulation, LOADED))
        return -1;
    if (atomic_exchange(&simulation->stop, false))
        return FAIL(&simulation->error, INTERRUPTED);
    locale_t before = uselocale(simulation->locale);
    simulation->phase = RUNNING;
    int status = play_run(new_play(simulation), &simulation->stop, &simulation->error);
    if (status == 0) {
        note_end(simulation);
    } else {
        play_free(&simulation->play);
        atomic_store(&simulation->stop, false);
        simulation->phase = LOADED;
    }
    uselocale(before);
    return status;
}

void fragsim_interrupt(FragsimSimulation *simulation)
{
    if (simulation)
        atomic_store(&simulation->stop, true);
}

static int begin_stepping(FragsimSimulation *simulation)
{
    if (play_begin_stepping(new_play(simulation), &simulation->error) < 0) {
        play_free(&simulation->play);
        return -1;
    }
    simulation->phase = STEPPING;
    return 0;
}

static int step(FragsimSimulation *simulation)
{
    if (simulation->phase == LOADED && begin_stepping(simulation) < 0)
        return -1;
    int status = play_step(&simulation->play, &simulation->error);
    if (status == 0)
        note_end(simulation);
    else if (!simulation->play.stepping.loop)
        simulation->phase = FAILED;
    return status;
}

int fragsim_step(FragsimSimulation *simulation, FragsimDecision **decision)
{
    int status = is_in(simulation, LOADED | STEPPING | ENDED) ? 0 : -1;
    if (status == 0 && simulation->phase != ENDED) {
        locale_t before = uselocale(simulation->locale);
        status = step(simulation);
        uselocale(before);
    }
    if (decision)
        *decision = fragsim_decision(simulation);
    return status;
}

FragsimDecision *fragsim_decision(FragsimSimulation *simulation)
{
    return simulation && simulation->phase == STEPPING ? &simulation->play.stepping.decision : NULL;
}

static int copy(FragsimSimulation *clone, const FragsimSimulation *original)
{
    for (size_t i = 0; i < original->given.count; i++)
        words_add(&clone->given, original->given.items[i]);
    clone->width_rule = original->width_rule;
    clone->loaded = loaded_share(original->loaded);
    clone->phase = clone->loaded ? LOADED : EMPTY;
    text_add(&clone->warnings, text_string(&original->warnings));
    if (words_check(&clone->given, &clone->error) < 0 ||
        words_check(&original->given, &clone->error) < 0)
        return -1;
    if (original->phase != STEPPING)
        return 0;
    return begin_stepping(clone) < 0
               ? -1
               : stepping_catch_up(&clone->play.stepping, &original->play.stepping, &clone->error);
}

FragsimSimulation *fragsim_clone(FragsimSimulation *simulation)
{
    if (!is_in(simulation, EMPTY | LOADED | STEPPING))
        return NULL;
    FragsimSimulation *clone = fragsim_create();
    locale_t before = uselocale(simulation->locale);
    bool is_whole = clone && copy(clone, simulation) == 0;
    uselocale(before);
    if (is_whole)
        return clone;
    error_write(&simulation->error, "%s", clone ? clone->error.text : OUT_OF_MEMORY);
    fragsim_destroy(clone);
    return NULL;
}

static bool make_result(FragsimSimulation *simulation, int (*make)(Play *, Error *))
{
    if (!is_in(simulation, ENDED))
        return false;
    locale_t before = uselocale(simulation->locale);
    int status = make(&simulation->play, &simulation->error);
    uselocale(before);
    return status == 0;
}

const char *fragsim_summary(FragsimSimulation *simulation)
{
    return make_result(simulation, play_make_summary) ? text_string(&simulation->play.summary)
                                                      : NULL;
}

const FragsimColumn *fragsim_schedule(FragsimSimulation *simulation, size_t *count, size_t *rows)
{
    ScheduleColumns none = {0};
    const ScheduleColumns *schedule =
        make_result(simulation, play_make_schedule) ? &simulation->play.schedule : &none;
    if (count)
        *count = schedule->count;
    if (rows)
        *rows = schedule->rows;
    return schedule->columns;
}
