#include "monitor/join/name_rules.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/io/csv.h"

#define MAPPED "mapped"
#define SPECIAL "*?[\\" /* in a pattern */
#define COLUMN(member, kind) FIELD(NameRule, member, kind, NULL)

enum { MOST_RULES = 10000, LONGEST_PATTERN = 256 }; /* that an app map may have */

const Field name_rule_fields[] = {
    COLUMN(name, FIELD_TEXT),       COLUMN(user, FIELD_TEXT),       COLUMN(outcome, FIELD_TEXT),
    COLUMN(app, FIELD_TEXT),        COLUMN(other_app, FIELD_TEXT),  COLUMN(jobs, FIELD_COUNT),
    COLUMN(jobs_seen, FIELD_COUNT), COLUMN(core_hours, FIELD_REAL), {0},
};

/* As a rule sees them: letter case counts only in the user. */
static int compare_names(const LoggedJob *a, const LoggedJob *b)
{
    int order = strcasecmp(a->name, b->name);
    return order ? order : strcmp(a->user, b->user);
}

static int by_name(const void *first, const void *second)
{
    const JobProgram *a = first;
    const JobProgram *b = second;
    int order = compare_names(a->job, b->job);
    return order ? order : COMPARE(a->job, b->job);
}

static int by_core_time(const void *first, const void *second)
{
    const NameRule *a = first;
    const NameRule *b = second;
    if (a->core_hours != b->core_hours)
        return COMPARE(b->core_hours, a->core_hours);
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->user, b->user);
}

static bool can_be_pattern(const char *text)
{
    size_t length = 0;
    for (Span rest = span_of(text); rest.size;) {
        size_t size = span_character_size(rest);
        if (!size)
            return false;
        length += size + (strchr(SPECIAL, *rest.at) != NULL);
        rest = span_after(rest, size);
    }
    return length <= LONGEST_PATTERN;
}

static void add_job(NameRule *rule, const JobProgram *found)
{
    const LoggedJob *job = found->job;
    rule->jobs++;
    rule->core_hours += job->core_hours;
    if (!found->app)
        return;
    int64_t threads = found->ranks * found->threads == job->cores ? found->threads : 0;
    rule->threads = !rule->jobs_seen || rule->threads == threads ? threads : 0;
    rule->jobs_seen++;
    rule->app = rule->app ? rule->app : found->app;
    if (found->app != rule->app)
        rule->other_app = found->app;
    else if (found->finding == FOUND_SEVERAL)
        rule->other_app = found->second;
}

/* An empty pattern would match every job. */
static const char *outcome_of(const NameRule *rule, size_t mapped, bool has_users)
{
    if (rule->other_app)
        return "several";
    if (!*rule->name || (has_users && !*rule->user) || !can_be_pattern(rule->name) ||
        !can_be_pattern(rule->user))
        return "unfit_name";
    return mapped < MOST_RULES ? MAPPED : "no_room";
}

static void decide(NameRules *rules, bool has_users)
{
    qsort(rules->items, rules->count, sizeof *rules->items, by_core_time);
    for (NameRule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        rule->outcome = outcome_of(rule, rules->mapped, has_users);
        if (strcmp(rule->outcome, MAPPED) == 0) {
            rules->mapped++;
            rules->mapped_core_hours += rule->core_hours;
        }
    }
}

int name_rules_find(NameRules *rules, const JobPrograms *programs, Error *error)
{
    JobProgram *sorted = calloc(programs->count + 1, sizeof *sorted);
    size_t count = 0;
    bool has_users = false;
    *rules = (NameRules){.items = calloc(programs->count + 1, sizeof *rules->items)};
    if (!sorted || !rules->items) {
        free(sorted);
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < programs->count; i++)
        if (programs->items[i].job->whole == i)
            sorted[count++] = programs->items[i];
    qsort(sorted, count, sizeof *sorted, by_name);
    for (size_t i = 0; i < count;) {
        const LoggedJob *first = sorted[i].job;
        NameRule rule = {first->name, .user = first->user};
        for (; i < count && compare_names(sorted[i].job, first) == 0; i++)
            add_job(&rule, &sorted[i]);
        has_users |= *rule.user != '\0';
        if (rule.jobs_seen)
            rules->items[rules->count++] = rule;
    }
    free(sorted);
    decide(rules, has_users);
    return 0;
}

static void add_literal(Text *out, const char *text)
{
    char pattern[LONGEST_PATTERN + 1];
    char *end = pattern;
    for (; *text; *end++ = *text++)
        if (strchr(SPECIAL, *text))
            *end++ = '\\';
    *end = '\0';
    text_add_char(out, ',');
    csv_add_text(out, pattern);
}

void name_rules_add_map(Text *out, const NameRules *rules)
{
    text_add(out, "app,name,user,threads,comment\n");
    for (const NameRule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        if (strcmp(rule->outcome, MAPPED) != 0)
            continue;
        csv_add_text(out, rule->app);
        add_literal(out, rule->name);
        add_literal(out, rule->user);
        text_add_char(out, ',');
        if (rule->threads > 1)
            text_add_integer(out, rule->threads);
        text_format(out, ",seen in %lld of %lld job%s\n", (long long)rule->jobs_seen,
                    (long long)rule->jobs, plural(rule->jobs));
    }
}
