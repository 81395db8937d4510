/* fragsim deploy */
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "deploy/advised.h"
#include "deploy/folder.h"

typedef struct {
    DeploySettings deploy;
    const char *out;
    bool force, json;
} Settings;

#define AT(member) offsetof(Settings, member)

static const Option options[] = {
    {"out", OPTION_TEXT, AT(out), "DIR", .help = "write the script and the steps to install it"},
    {"force", OPTION_FLAG, AT(force), .help = "replace a different script in that folder"},
    {"json", OPTION_FLAG, AT(json), .help = "print what was written as JSON"},
    {0},
};

/* The same as `profile_options`, but that no built-in profile stands in for a site's own. */
static const Option own_profile_options[] = {
    {"profile", OPTION_LIST, offsetof(ProfileSettings, sources), "FILE",
     .help = "measured speed-ups; may be repeated"},
    {0},
};

static bool is_among(const char *name, const Option *table)
{
    while (table->name && table->name != name)
        table++;
    return table->name;
}

static int check_given(const StringList *given, const StringList *operands, Error *error)
{
    for (size_t i = 0; operands->count && i < given->count; i++) {
        const char *name = given->items[i];
        if (is_among(name, deploy_rule_options) || is_among(name, own_profile_options) ||
            is_among(name, profile_select_options))
            return FAIL(error,
                        "an advice folder is deployed as it was simulated, so leave out --%s, or "
                        "ask 'fragsim advise' again",
                        name);
    }
    return 0;
}

static int print_result(const Deployment *deployment, const Settings *settings, Error *error)
{
    Text out = {0};
    Text summary = {0};
    warn_each(&deployment->warnings);
    if (settings->json) {
        json_add_and_delete(&out, deployment_json(deployment));
        return print_and_free(&out, error);
    }
    deployment_add_summary(&summary, deployment);
    add_wrapped(&out, text_span(&summary), 0);
    out.failed |= summary.failed;
    text_free(&summary);
    text_format(&out,
                "\nNothing is installed yet.\nScript: %s/" DEPLOYED_SCRIPT
                "\nSteps:  %s/" DEPLOYED_STEPS "\n",
                settings->out, settings->out);
    return print_and_free(&out, error);
}

static int check_call(Deployment *deployment, const Settings *settings, bool is_advised,
                      Error *error)
{
    const StringList *partitions = &settings->deploy.partitions;
    if (!is_advised && deploy_settings_check(&settings->deploy, error) < 0)
        return -1;
    for (size_t i = 0; i < partitions->count; i++)
        if (deployment_add_partitions(deployment, partitions->items[i], error) < 0)
            return -1;
    return settings->out ? 0 : FAIL(error, "deploy needs --out, a folder for the script");
}

static int perform(Deployment *deployment, const Settings *settings, const StringList *operands,
                   Error *error)
{
    if (operands->count && deployment_take_advice(deployment, operands->items[0], error) < 0)
        return -1;
    return deployment_prepare(deployment, error) < 0 ||
                   deployment_write(deployment, settings->out, settings->force, error) < 0
               ? -1
               : print_result(deployment, settings, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    Deployment deployment = {.settings = &settings->deploy};
    ExitCode code = check_call(&deployment, settings, operands->count, error) < 0
                        ? EXIT_WRONG_CALL
                        : exit_code_of(perform(&deployment, settings, operands, error));
    deployment_free(&deployment);
    return code;
}

const Command command_deploy = {
    .name = "deploy",
    .operands = "[ADVICE_DIR]",
    .most_operands = 1,
    .operands_are_optional = true,
    .summary = "Write a job_submit.lua with which Slurm widens plain sbatch jobs",
    .details =
        "The rule comes from a folder that advise wrote, if its verdict is adopt or trial, or "
        "else from --profile, --nodes, --cores-per-node and the options for widths. It also "
        "writes the steps to install, watch and remove the script, and installs nothing.",
    .examples =
        "  fragsim deploy --profile examples/centre/profile.csv --app-map "
        "examples/centre/apps.csv --nodes 48 --cores-per-node 64 --shadow --out results/shadow\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0},
               {deploy_options, AT(deploy)},
               {own_profile_options, AT(deploy.profile)},
               {profile_select_options, AT(deploy.profile)},
               {deploy_rule_options, AT(deploy)}},
    .check_given = check_given,
    .run = run_command,
};
