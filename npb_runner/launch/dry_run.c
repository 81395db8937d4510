#include "npb_runner/launch/dry_run.h"

#include <string.h>

#include "npb_runner/launch/meeting.h"
#include "npb_runner/launch/pair_campaign.h"

typedef struct {
    const Launchpad *pad;
    Text *out;
    cJSON *launches; /* NULL for text */
} Listing;

static int list_command(const Listing *listing, const Words *command, Error *error)
{
    Text line = {0};
    words_add_quoted(&line, command);
    if (listing->launches)
        return json_put(listing->launches, NULL, json_from_text(&line, false)) ? 0
                                                                               : FAIL_MEMORY(error);
    text_format(listing->out, "%s\n", text_string(&line));
    text_free(&line);
    return 0;
}

static int list_launch(void *context, const Launch *launch, Error *error)
{
    const Listing *listing = context;
    Words command = {0};
    Words environment = {0};
    int status = launch_command(listing->pad, launch, &command, &environment, error) < 0
                     ? -1
                     : list_command(listing, &command, error);
    words_free(&command);
    words_free(&environment);
    return status;
}

static void add_pairs(Text *out, PairWork work)
{
    text_format(out, "\n%zu launch%s alone and %zu meeting%s of two programs, of up to %d rounds,",
                work.alone, work.alone == 1 ? "" : "es", work.meetings,
                plural((int64_t)work.meetings), MOST_ROUNDS);
}

static void add_launches(Text *out, const Campaign *campaign, size_t most)
{
    size_t listed = campaign_count_launches(campaign, campaign->pad.plan->settings->repeats);
    text_format(out, "\n%zu launches", listed);
    if (most > listed)
        text_format(out, ", and up to %zu more for --precision,", most - listed);
}

static void add_total(Text *out, const Campaign *campaign, size_t most, double node_hours)
{
    const Plan *plan = campaign->pad.plan;
    if (plan->settings->pairs)
        add_pairs(out, pair_campaign_count(campaign));
    else
        add_launches(out, campaign, most);
    text_format(out, " on up to %d node%s, each ended after ", plan->widest, plural(plan->widest));
    text_add_duration(out, (double)plan->settings->timeout / SECOND);
    text_format(out, ": at most %.2f node-hours.\n", MAX(node_hours, 0.01));
}

int dry_run_describe(const Campaign *campaign, Time longest, Text *out, cJSON *json, Error *error)
{
    const Plan *plan = campaign->pad.plan;
    const Site *site = campaign->pad.site;
    Listing listing = {&campaign->pad, out, cJSON_AddArrayToObject(json, "launches")};
    bool pairs = plan->settings->pairs;
    SlurmRequest request = site_request(site, plan->widest, longest);
    size_t most = pairs ? 0 : campaign_count_launches(campaign, plan_most_repeats(plan));
    /* All the nodes are held throughout, whichever width runs. */
    double node_hours = (double)plan->widest * (double)request.time / SECOND / 3600;
    if (site->launcher == &launcher_slurm && !slurm_enclosing_nodes() && !json) {
        Words salloc = {0};
        slurm_add_request(&salloc, &request);
        list_command(&listing, &salloc, error);
        words_free(&salloc);
    }
    if ((pairs ? pair_campaign_foresee(campaign, list_launch, &listing, error)
               : campaign_foresee(campaign, plan->settings->repeats, list_launch, &listing,
                                  error)) < 0)
        return -1;
    if (!json) {
        add_total(out, campaign, most, node_hours);
        return 0;
    }
    return (pairs ? json_put_real(json, "meetings", (double)pair_campaign_count(campaign).meetings)
                  : json_put_real(json, "most_launches", (double)most)) &&
                   json_put_real(json, "nodes", plan->widest) &&
                   json_put_real(json, "node_hours", node_hours)
               ? 0
               : FAIL_MEMORY(error);
}
