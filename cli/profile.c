/* fragsim profile */
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "profiles/builtin.h"
#include "profiles/coefficients.h"
#include "profiles/pair_output.h"
#include "profiles/pairs.h"

typedef struct {
    ProfileSettings profile;
    bool json, pairs;
} Settings;

static const Option options[] = {
    {"json", OPTION_FLAG, offsetof(Settings, json), .help = "print the rows as a JSON array"},
    {"pairs", OPTION_FLAG, offsetof(Settings, pairs),
     .help = "the file is a pair table: print each case's worst and best partner"},
    {0},
};

static int print_profile(const Profile *profile, bool json, Error *error)
{
    Text out = {0};
    warn_each(&profile->warnings);
    if (json) {
        json_add_and_delete(&out, coefficients_json(profile));
        return print_and_free(&out, error);
    }
    coefficients_add_table(&out, profile);
    text_add(&out, "\nK_f = (N+L)/N, K_s = T(N)/T(N+L), E = K_s - K_f; with E > 0 a job uses fewer "
                   "node-seconds.\n");
    if (profile->only_winners)
        text_add(&out, BUILTIN_PROFILE
                 " holds only the published cases, those with E > 0, so it flatters the method.\n");
    return print_and_free(&out, error);
}

static int print_pairs(const char *path, bool json, Error *error)
{
    PairTable table;
    Text out = {0};
    int status = pair_table_read(&table, path, error);
    if (status == 0) {
        warn_each(&table.warnings);
        if (json)
            json_add_and_delete(&out, pair_table_json(&table));
        else
            pair_table_add_summary(&out, &table);
        status = print_and_free(&out, error);
    }
    pair_table_free(&table);
    return status;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    Profile profile;
    if (settings.pairs && (operands->count > 1 || settings.profile.select.count)) {
        error_write(error, "--pairs takes one file, and no --select");
        return EXIT_WRONG_CALL;
    }
    if (settings.pairs)
        return exit_code_of(print_pairs(operands->items[0], settings.json, error));
    settings.profile.sources = *operands;
    int status = profile_read(&profile, &settings.profile, error) < 0
                     ? -1
                     : print_profile(&profile, settings.json, error);
    profile_free(&profile);
    return exit_code_of(status);
}

const Command command_profile = {
    .name = "profile",
    .operands = "NAME|FILE...",
    .most_operands = SIZE_MAX,
    .summary = "Print a speed-up profile with its coefficients",
    .details =
        "The built-in profile is " BUILTIN_PROFILE
        ". A file is CSV with the columns app,ranks,cores_per_node,nodes,seconds and a row for "
        "each timed run. Several are read as one.",
    .examples = "  fragsim profile mvs10p\n"
                "  fragsim profile examples/profile.csv --select class=C --json\n"
                "  fragsim profile --pairs examples/pairs.csv\n",
    .settings_size = sizeof(Settings),
    .groups = {{profile_select_options, offsetof(Settings, profile)}, {options, 0}},
    .run = run_command,
};
