#include "workloads/formats/sacct/columns.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "base/time/duration.h"

static const struct {
    const char *name;
    CellKind kind;
    SacctField field;
} known[] = {
    {"JobID", CELL_ID, SACCT_ID},
    {"JobIDRaw", CELL_ID, SACCT_RAW_ID},
    {"Submit", CELL_INSTANT, SACCT_SUBMIT},
    {"Start", CELL_INSTANT, SACCT_START},
    {"End", CELL_INSTANT, SACCT_END},
    {"Elapsed", CELL_DURATION, SACCT_ELAPSED},
    {"ElapsedRaw", CELL_NUMBER, SACCT_RAW_ELAPSED},
    {"Suspended", CELL_DURATION, SACCT_SUSPENDED},
    {"Timelimit", CELL_DURATION, SACCT_LIMIT},
    {"TimelimitRaw", CELL_DURATION, SACCT_RAW_LIMIT},
    {"NCPUS", CELL_NUMBER, SACCT_CPUS},
    {"AllocCPUS", CELL_NUMBER, SACCT_CPUS},
    {"AllocTRES", CELL_LIST, SACCT_TRES},
    {"ReqCPUS", CELL_NUMBER, SACCT_ASKED_CPUS},
    {"ReqTRES", CELL_LIST, SACCT_ASKED_TRES},
    {"NNodes", CELL_NUMBER, SACCT_NODES},
    {"AllocNodes", CELL_NUMBER, SACCT_NODES},
    {"ReqNodes", CELL_NUMBER, SACCT_ASKED_NODES},
    {"ReqMem", CELL_NUMBER, SACCT_ASKED_MEMORY},
    {"AllocGRES", CELL_LIST, SACCT_GRES},
    {"ReqGRES", CELL_LIST, SACCT_ASKED_GRES},
    {"Licenses", CELL_LIST, SACCT_LICENCES},
    {"NTasks", CELL_NUMBER, SACCT_TASKS},
    {"User", CELL_WORD, SACCT_USER},
    {"UID", CELL_NUMBER, SACCT_UID},
    {"Account", CELL_WORD, SACCT_ACCOUNT},
    {"Partition", CELL_LIST, SACCT_PARTITION},
    {"JobName", CELL_FREE, SACCT_NAME},
    {"QOS", CELL_WORD, SACCT_QOS},
    {"Eligible", CELL_INSTANT, SACCT_ELIGIBLE},
    {"NodeList", CELL_LIST, SACCT_NODE_LIST},
    {"SubmitLine", CELL_FREE, SACCT_SUBMIT_LINE},
};

/* Those that help to tell where the others are. Only State and AdminComment are read, and a dump
 * may lack them. */
static const char *const unused[] = {
    [CELL_FREE] = "Comment,AdminComment,SystemComment,Constraints,WorkDir,Extra,"
                  "Container,WCKey,StdOut,StdErr,StdIn",
    [CELL_LIST] = "Flags,TRESUsageInTot,TRESUsageInAve,"
                  "TRESUsageInMax,TRESUsageInMin,"
                  "TRESUsageOutTot,TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMin",
    [CELL_DURATION] = "CPUTime,TotalCPU,UserCPU,SystemCPU,Reserved,Planned",
    [CELL_NUMBER] = "GID,Priority,ExitCode,DerivedExitCode,CPUTimeRAW,ConsumedEnergyRaw,"
                    "DBIndex,AssocID,MaxRSS",
    [CELL_STATE] = "State",
};

void sacct_columns_init(SacctColumns *columns)
{
    columns->count = 0;
    columns->near_miss = (Excerpt){""};
    memset(columns->at, NO_SACCT_COLUMN, sizeof columns->at);
}

static bool starts_name(Span start, Span name, bool may_be_cut)
{
    return (start.size == name.size || (may_be_cut && start.size < name.size)) &&
           strncasecmp(start.at, name.at, start.size) == 0;
}

static CellKind kind_of_unused(Span name, bool may_be_cut)
{
    for (size_t kind = 0; kind < COUNT_OF(unused); kind++)
        for (Span rest = span_of(unused[kind] ? unused[kind] : ""); rest.size;)
            if (starts_name(name, span_take_item(&rest), may_be_cut))
                return (CellKind)kind;
    return CELL_WORD;
}

static Excerpt without_gaps(Span heading)
{
    Excerpt name = span_excerpt(heading);
    size_t size = 0;
    for (const char *at = name.text; *at; at++)
        if (!strchr(" -_", *at))
            name.text[size++] = *at;
    name.text[size] = '\0';
    return name;
}

/* Short names are too like other words: GID is no misspelt UID. */
static void note_near_miss(SacctColumns *columns, Span name)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t size = strlen(known[i].name);
        if (size > 5 && name.size + 1 >= size && name.size <= size + 1 && !is_digit(*name.at) &&
            edit_distance(name, known[i].name) == 1) {
            columns->near_miss = span_excerpt(name);
            columns->missed = i;
        }
    }
}

int sacct_columns_add(SacctColumns *columns, Span heading, bool may_be_cut, Error *error)
{
    if (columns->count == MOST_SACCT_COLUMNS)
        return FAIL(error, "the dump has more than the limit of %d columns", MOST_SACCT_COLUMNS);
    uint8_t column = (uint8_t)columns->count++;
    Excerpt plain = without_gaps(heading);
    Span name = span_of(plain.text);
    for (size_t i = 0; name.size && i < COUNT_OF(known); i++)
        if (starts_name(name, span_of(known[i].name), may_be_cut)) {
            columns->kinds[column] = (uint8_t)known[i].kind;
            columns->at[known[i].field] = MIN(columns->at[known[i].field], column);
            return 1;
        }
    columns->kinds[column] = (uint8_t)(name.size ? kind_of_unused(name, may_be_cut) : CELL_NONE);
    if (columns->kinds[column] == CELL_STATE)
        columns->at[SACCT_STATE] = column;
    if (name.size && starts_name(name, span_of("AdminComment"), may_be_cut))
        columns->at[SACCT_ADMIN_COMMENT] = column;
    if (columns->kinds[column] == CELL_WORD)
        note_near_miss(columns, name);
    return name.size && columns->kinds[column] != CELL_WORD;
}

bool sacct_has_cores(const SacctColumns *columns)
{
    return sacct_has(columns, SACCT_CPUS) || sacct_has(columns, SACCT_TRES) ||
           sacct_has(columns, SACCT_ASKED_CPUS) || sacct_has(columns, SACCT_ASKED_TRES);
}

int sacct_columns_check(const SacctColumns *columns, Error *error)
{
    const struct {
        bool is_there;
        const char *what;
    } needs[] = {
        {sacct_has(columns, SACCT_ELAPSED) || sacct_has(columns, SACCT_RAW_ELAPSED) ||
             (sacct_has(columns, SACCT_START) && sacct_has(columns, SACCT_END)),
         "run times (Elapsed, or Start and End)"},
        {sacct_has(columns, SACCT_SUBMIT), "submit times (Submit)"},
        {sacct_has_cores(columns) || sacct_has(columns, SACCT_NODES) ||
             sacct_has(columns, SACCT_ASKED_NODES),
         "cores (NCPUS or AllocTRES)"},
        {sacct_has(columns, SACCT_ID) || sacct_has(columns, SACCT_RAW_ID),
         "ids (JobID), which tell jobs from their steps"},
    };
    size_t lacking = 0;
    if (*columns->near_miss.text && !sacct_has(columns, known[columns->missed].field))
        return FAIL(error, "unknown column '%s'; did you mean '%s'?", columns->near_miss.text,
                    known[columns->missed].name);
    error_write(error, "this sacct dump holds");
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (!needs[i].is_there)
            error_append(error, "%s no %s", lacking++ ? " and" : "", needs[i].what);
    error_append(error, "; make it again with: " SACCT_COMMAND);
    return lacking ? -1 : 0;
}

static bool is_made_of(Span cell, const char *others)
{
    for (size_t i = 0; i < cell.size; i++)
        if (!is_digit(cell.at[i]) && (!cell.at[i] || !strchr(others, cell.at[i])))
            return false;
    return true;
}

static bool is_among(Span cell, const char *words)
{
    for (Span rest = span_of(words); rest.size;)
        if (starts_name(cell, span_take_item(&rest), false))
            return true;
    return false;
}

bool cell_is_of_kind(Span cell, CellKind kind)
{
    Time unused_time;
    if (kind == CELL_FREE || !cell.size)
        return kind != CELL_ID;
    switch (kind) {
    case CELL_ID:
        return is_digit(*cell.at) && is_made_of(span_take_until(&cell, '.'), "_+[]-,%:");
    case CELL_INSTANT:
        return (cell.size >= 9 && is_made_of(cell, "-T :+Z.")) ||
               is_among(cell, "Unknown,None,0") ||
               (!number_is_wellformed(cell) && instant_parse(cell, &unused_time) == NUMBER_OK);
    case CELL_DURATION:
        return is_made_of(cell, "-:.") || is_among(cell, "UNLIMITED,Partition_Limit,INVALID") ||
               duration_parse(cell, &unused_time) == NUMBER_OK;
    case CELL_NUMBER:
        return is_made_of(cell, ".:KMGTPcn?");
    case CELL_STATE:
        return cell.size > 2 && isupper((unsigned char)cell.at[0]) &&
               isupper((unsigned char)cell.at[1]);
    default:
        return kind != CELL_NONE && !memchr(cell.at, '\n', cell.size);
    }
}
