/* fragsim profile */
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "profiles/builtin.h"
#include "profiles/coefficients.h"

typedef struct {
    ProfileSettings profile;
    bool json;
} Settings;

static const Option options[] = {
    {"json", OPTION_FLAG, offsetof(Settings, json), .help = "print the rows as a JSON array"},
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

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    Profile profile;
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
                "  fragsim profile examples/profile.csv --select class=C --json\n",
    .settings_size = sizeof(Settings),
    .groups = {{profile_select_options, offsetof(Settings, profile)}, {options, 0}},
    .run = run_command,
};
