/* A replay's options, and which of them go together. */
#ifndef FRAGSIM_STUDY_REPLAY_SETTINGS_H
#define FRAGSIM_STUDY_REPLAY_SETTINGS_H

#include "base/options/option.h"
#include "policies/registry.h"
#include "resources/site.h"
#include "workloads/draws.h"

typedef enum { SHARING_NODES, SHARING_CORES } Sharing;

/* Every member is eight bytes, so that a sweep can store any of them alike. */
typedef struct {
    int64_t policy, order, backfill_order, reservations, estimates, correction;
    Time half_life;
    int64_t overrun;
    double load;                      /* 0 for the workload's */
    const char *cluster;              /* this and `events` as SiteFiles knows them; NULL for none */
    const char *set, *move_partition; /* the same */
    Time max_time;                    /* 0 for no cap */
    int64_t sharing, placement;
    const char *events;
    Time mtbf, repair_time;
    Time checkpoint_interval, checkpoint_cost; /* TIME_NONE for the cluster's */
    int64_t cores_per_node, seed;
    int64_t nodes; /* 0 for the log's */
    int64_t fragment, objective, width;
    const char *width_rule; /* a formula; NULL for none */
    double min_efficiency, max_width;
    int64_t limit_rule;
    double speedup_scale;
    const char *true_profile; /* as SiteFiles knows it; NULL for none */
    int64_t timeouts;
    double share;
    int64_t pairing;
    double max_slowdown;
    const char *true_pairs; /* as SiteFiles knows it; NULL for none */
} ReplaySettings;

/* Beside the members, and in the order of a sweep's axes, the slowest first. */
extern const Option replay_options[];
enum { REPLAY_OPTION_COUNT = sizeof(ReplaySettings) / sizeof(int64_t) };
#define REPLAY_OPTION(member) (offsetof(ReplaySettings, member) / sizeof(int64_t))

/* NULL after the last. */
const char *limit_rule_name(size_t rule);
const char *timeouts_name(size_t rule);

/* Each option at its default. */
ReplaySettings replay_settings_preset(void);

uint64_t replay_setting(const ReplaySettings *settings, size_t option);
void replay_setting_put(ReplaySettings *settings, size_t option, uint64_t bytes);

bool replay_fragments(const ReplaySettings *settings);
bool replay_coschedules(const ReplaySettings *settings);
/* It fragments by the profile's curves, and leaves the freed cores idle. */
bool replay_spreads(const ReplaySettings *settings);
/* An order or a width rule does. */
bool replay_reads_usage(const ReplaySettings *settings);
bool replay_needs_users(const ReplaySettings *settings);
/* True if the machine is more than a count of nodes. */
bool replay_has_site(const ReplaySettings *settings);
/* Takes from the cluster, which may be NULL, what the options leave to it. */
void replay_settings_settle(ReplaySettings *settings, const Cluster *cluster);
/* For when no option is given that picks the policy: --policy, or one that only some policies have.
 * The cluster may be NULL. */
int64_t replay_default_policy(const Cluster *cluster);
bool replay_option_picks_policy(size_t option);
/* The same settings without fragmentation. */
ReplaySettings replay_settings_off(ReplaySettings settings);

/* Whether the other settings give this option a meaning. */
bool replay_option_matters(const ReplaySettings *settings, size_t option);
/* Under a mode that never cuts a limit, makes the limit rule say so. */
void replay_settings_fix_limit(ReplaySettings *settings);
/* Sets each option that does not matter back to its default, so that equal replays have equal
 * bytes. */
void replay_settings_simplify(ReplaySettings *settings, const ReplaySettings *preset);

/* Refuses one option that is set to no purpose, or in vain. `dashes` spells it as on a command
 * line. */
int replay_option_check(const ReplaySettings *settings, const ReplaySettings *preset, size_t option,
                        bool dashes, Error *error);
/* The same for what a workload cannot serve. */
int replay_check_workload(const ReplaySettings *settings, bool is_batch, bool names_users,
                          Error *error);

/* As the engine and a mode take them. The objective must have been settled. */
Intake replay_intake(const ReplaySettings *settings);
/* An order that is a formula is left to formulas_init. */
Rules replay_rules(const ReplaySettings *settings, bool vectors);
/* Its true profile and pairs are left to whoever has the files. */
ModeSettings replay_mode_settings(const ReplaySettings *settings);

SiteModel replay_site_model(const ReplaySettings *settings, const Cluster *cluster,
                            const Events *events);

/* For people, with units. */
void replay_setting_add_readable(Text *out, const ReplaySettings *settings, size_t option);
/* The settings as CSV columns, in the manner of fields_add_keys and fields_add_cells. */
void replay_settings_add_keys(Text *out);
void replay_settings_add_cells(Text *out, const ReplaySettings *settings);

/* Whether they name a choice of any plug-in. */
bool replay_uses_plugins(const ReplaySettings *settings);

#endif
