#include "workloads/anonymize.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `renamed` has room for each old name. False when memory ran out. */
static bool rename_tag(Workload *workload, Tag tag, Names *names, uint32_t *renamed)
{
    static const char *const stems[JOB_TAG_COUNT] = {"user",    "account",  "partition", "job",
                                                     "program", "resource", "qos",       "nodes"};
    size_t count = 0;
    memset(renamed, 0xFF, workload->tags.count * sizeof *renamed);
    for (size_t job = 0; workload->details && job < workload->count; job++) {
        JobDetail *detail = &workload->details[job];
        uint32_t *name =
            detail->extra == NAME_NONE ? NULL : &workload->extras[detail->extra].tags[tag];
        char text[40];
        if (!name || *name == NAME_NONE)
            continue;
        if (renamed[*name] == NAME_NONE) {
            snprintf(text, sizeof text, "%s%zu", stems[tag], ++count);
            renamed[*name] = names_add(names, span_of(text));
        }
        if ((*name = renamed[*name]) == NAME_NONE ||
            (tag == TAG_USER && *name < names->count &&
             !workload_name_user(workload, span_of(names->spellings[*name]), detail)))
            return false;
    }
    return true;
}

int workload_anonymize(Workload *workload, Error *error)
{
    Names names = {0};
    uint32_t *renamed = malloc((workload->tags.count + 1) * sizeof *renamed);
    bool whole = renamed;
    names_free(&workload->users);
    for (size_t job = 0; job < workload->count; job++) {
        workload->jobs[job].id = (JobId)job + 1;
        if (workload->details)
            workload->details[job].user = NAME_NONE;
    }
    for (Tag tag = 0; whole && tag < JOB_TAG_COUNT; tag++)
        whole = rename_tag(workload, tag, &names, renamed);
    free(renamed);
    names_free(&workload->tags);
    workload->tags = names;
    return whole ? 0 : FAIL_MEMORY(error);
}
