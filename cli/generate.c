/* fragsim generate */
#include "base/os/path.h"
#include "cli/command.h"
#include "profiles/pairs.h"
#include "workloads/draws.h"
#include "workloads/formats/table/job_table.h"
#include "workloads/models/generator.h"

typedef struct {
    Generator generator;
    ProfileSettings profile;
    PairSettings pairs;
    int64_t seed;
    double share;
    const char *out;
} Settings;

static const Option options[] = {
    {"seed", OPTION_INTEGER, offsetof(Settings, seed), "N", "the same seed gives the same jobs",
     .preset = "1", .most = SEED_LIMIT},
    {"share", OPTION_PERCENT, offsetof(Settings, share), "PERCENT",
     "below 100, add a fragment column that marks this share of the jobs", .preset = "100",
     .most = 100},
    {"out", OPTION_TEXT, offsetof(Settings, out), "FILE", "where to write; - is standard output",
     .preset = "-"},
    {0},
};

static int write_workload(const Workload *workload, const char *path, Error *error)
{
    Output *output = output_create(path, error);
    int status =
        output && job_table_write(workload, output, error) == 0 ? output_commit(output, error) : -1;
    output_destroy(output);
    return status;
}

static int mark_share(Workload *workload, const Settings *settings, Error *error)
{
    if (workload_add_details(workload, error) < 0)
        return -1;
    return mark_picked_jobs(workload, settings->share, settings->seed, error);
}

static int generate(Settings *settings, Error *error)
{
    Generator *generator = &settings->generator;
    Profile profile;
    PairTable pairs = {0};
    Workload workload = {0};
    int status = profile_read(&profile, &settings->profile, error);
    if (status == 0 && settings->pairs.file)
        status = pair_table_read(&pairs, settings->pairs.file, error);
    if (status == 0)
        status = generator->model->prepare(generator, (MixSource){&profile, &pairs}, error);
    if (status == 0)
        status = generator->model->draw(generator, settings->seed, &workload, error);
    if (status == 0 && settings->share < 100)
        status = mark_share(&workload, settings, error);
    if (status == 0)
        status = write_workload(&workload, settings->out, error);
    workload_free(&workload);
    generator_free(generator);
    profile_free(&profile);
    pair_table_free(&pairs);
    return status;
}

static bool has_option(const Option *table, const char *name)
{
    return option_find(table, &(Suggestion){.typed = span_of(name)}) != NULL;
}

static bool model_takes(int model, const char *name)
{
    return has_option(options, name) || has_option(workload_models[model].options, name) ||
           (model == MODEL_MIX &&
            (has_option(profile_options, name) || has_option(pair_options, name)));
}

static int check_given(const StringList *given, const StringList *operands, Error *error)
{
    int model = name_lookup(workload_model_name, operands->items[0], "model", error);
    if (model < 0)
        return -1;
    for (size_t i = 0; i < given->count; i++)
        for (int other = 0; other < MODEL_COUNT; other++)
            if (!model_takes(model, given->items[i]) && model_takes(other, given->items[i]))
                return FAIL(error, "--%s is an option of the model '%s', not of '%s'; leave it out",
                            given->items[i], workload_models[other].name,
                            workload_models[model].name);
    return 0;
}

static int settle_call(Settings *settings, const char *name, Error *error)
{
    const StringList *profiles = &settings->profile.sources;
    Generator *generator = &settings->generator;
    if (path_is_among(settings->out, profiles->items, profiles->count))
        return FAIL(error, "--out %s would replace the profile; choose another file",
                    settings->out);
    if (settings->pairs.file && path_is_among(settings->out, &settings->pairs.file, 1))
        return FAIL(error, "--out %s would replace the pair table; choose another file",
                    settings->out);
    if (settings->pairs.file && (profiles->count || settings->profile.select.count))
        return FAIL(error, "a mix is drawn from --pairs or from a profile; give only one of them");
    int model = name_lookup(workload_model_name, name, "model", error);
    if (model < 0)
        return -1;
    generator->model = &workload_models[model];
    generator->lublin.jobs = generator->mix_settings.jobs; /* one --jobs serves both */
    return model == MODEL_LUBLIN ? lublin_settle(&generator->lublin, error) : 0;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    if (settle_call(given, operands->items[0], error) < 0)
        return EXIT_WRONG_CALL;
    return exit_code_of(generate(given, error));
}

const Command command_generate = {
    .name = "generate",
    .operands = "MODEL",
    .most_operands = 1,
    .summary = "Write a synthetic workload as a job table",
    .details = "MODEL is mix or lublin. A mix draws each job's program, ranks and run time from "
               "the profile, or from the table of --pairs. Its own options are those from "
               "--mean-gap to --pairs. The model lublin imitates a production machine, after "
               "Lublin and Feitelson, with the user estimates of Tsafrir, Etsion and Feitelson. "
               "Its own options are those from --nodes to --max-estimate.",
    .examples =
        "  fragsim generate mix --seed 7\n"
        "  fragsim generate mix --jobs 1000 --mean-gap 2m --weights MG=2,FT=0 --out mix.csv\n"
        "  fragsim generate mix --pairs examples/pairs.csv --limit-factor 1.4\n"
        "  fragsim generate lublin --jobs 10000 --load 0.8 --out lublin.csv\n",
    .settings_size = sizeof(Settings),
    .groups = {{mix_options, offsetof(Settings, generator.mix_settings)},
               {profile_options, offsetof(Settings, profile)},
               {pair_options, offsetof(Settings, pairs)},
               {lublin_own_options, offsetof(Settings, generator.lublin)},
               {options, 0}},
    .check_given = check_given,
    .run = run_command,
};
