/* A speed-up profile: how long programs take on the nodes that they need, and on more. */
#ifndef FRAGSIM_PROFILES_PROFILE_H
#define FRAGSIM_PROFILES_PROFILE_H

#include "base/io/input.h"
#include "base/names.h"
#include "base/nodes.h"
#include "base/options/option.h"

/* The runs of one program at one width. */
typedef struct {
    int32_t nodes;
    int64_t runs;
    double seconds;  /* their mean */
    double variance; /* of one run; 0 if there is only one */
} Timing;

/* Of one or more times, which lie `stride` doubles apart. */
Timing timing_of(int32_t nodes, const double *seconds, size_t stride, size_t runs);

/* One program with one count of ranks and of threads on one kind of node. */
typedef struct {
    uint32_t app;
    int32_t ranks, cores_per_node;
    const Timing *timings; /* by width; the first is at N */
    size_t timing_count;
    int32_t threads; /* of each rank */
} Curve;

static inline Ranks curve_ranks(const Curve *curve)
{
    return (Ranks){curve->ranks, curve->threads};
}

typedef struct {
    Names apps;    /* in alphabetical order */
    Curve *curves; /* by app, threads, ranks and cores a node */
    size_t curve_count;
    Timing *timings;
    Digest *digests;   /* one for each of the settings' sources */
    Text warnings;     /* for the user, one a line */
    bool has_threads;  /* some curve's ranks have more than one */
    bool only_winners; /* it holds the built-in rows, published because they gain */
    bool emulated;     /* it holds rows timed on the pretend nodes of one machine */
} Profile;

typedef struct {
    StringList sources; /* built-in names and files, read as one profile */
    StringList select;  /* COLUMN=VALUE */
} ProfileSettings;

extern const Option profile_options[];
/* The same without --profile. */
#define profile_select_options (profile_options + 1)

/* With no source, it adds the built-in one to the settings. Call profile_free whether or not it
 * fails. */
int profile_read(Profile *profile, ProfileSettings *settings, Error *error);
void profile_free(Profile *profile);
/* Whether one of the app's curves has ranks of so many threads. */
bool profile_has_curve(const Profile *profile, uint32_t app, int32_t threads);
/* A file with the mean at each width, which reads back as the same curves. */
void profile_add_csv(Text *out, const Profile *profile);

#endif
