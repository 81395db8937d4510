#include "workloads/formats/sacct/requests.h"

#include <string.h>

#include "workloads/formats/sacct/values.h"

/* In a list of TRES, only the keys of GPUs, licences and their like have a slash. */
bool sacct_may_ask_anew(const SacctRows *rows, Span tres, Requests seen)
{
    if (!seen.memory &&
        (sacct_cell(rows, SACCT_ASKED_MEMORY).size || memchr(tres.at, 'm', tres.size)))
        return true;
    if (sacct_cell(rows, SACCT_GRES).size || sacct_cell(rows, SACCT_ASKED_GRES).size ||
        (!seen.licences && sacct_cell(rows, SACCT_LICENCES).size))
        return true;
    for (const char *slash; (slash = memchr(tres.at, '/', tres.size));) {
        if (slash > tres.at && (slash[1] == 'g' || (!seen.licences && slash[-1] == 'e')))
            return true;
        tres = span_after(tres, (size_t)(slash + 1 - tres.at));
    }
    return false;
}

static void add_licence(SacctLicences *licences, Span name, const Names *known)
{
    if (known && name.size && names_find(known, name) == NAME_NONE) {
        if (!*licences->unknown.text)
            licences->unknown = span_excerpt(name);
    } else if (name.size) {
        text_add(&licences->held, licences->held.size ? "+" : "");
        text_add_span(&licences->held, name);
    }
}

/* Only what a job asked for counts, since one with whole nodes is allocated all their GRES. */
static void add_node_licences(SacctLicences *licences, const SacctRows *rows, const Names *known)
{
    for (Span asked = sacct_cell(rows, SACCT_ASKED_TRES); asked.size;) {
        Span item = span_take_item(&asked);
        bool is_gres = span_take(&item, "gres/");
        Span name = span_take_until(&item, '=');
        if (is_gres && !span_is(item, "0") && names_find(known, name) != NAME_NONE)
            add_licence(licences, name, known);
    }
}

int sacct_read_requests(const SacctRows *rows, Span tres, const Workload *workload,
                        SacctLicences *licences, Record *job, Error *error)
{
    JobSizes *sizes = &job->sizes;
    if (!sizes->gpus)
        sizes->gpus = slurm_count_gpus(sacct_cell(rows, SACCT_ASKED_GRES), sizes->nodes);
    if (!sizes->gpus)
        sizes->gpus = slurm_count_gpus(sacct_cell(rows, SACCT_GRES), 1);
    if (sizes->memory_gib == 0)
        sizes->memory_gib =
            slurm_asked_gibibytes(sacct_cell(rows, SACCT_ASKED_MEMORY), job->cores, sizes->nodes);
    text_clear(&licences->held);
    Span list = sacct_cell(rows, SACCT_LICENCES);
    for (bool is_tres = !list.size; (is_tres ? tres : list).size;) {
        Span item = span_take_item(is_tres ? &tres : &list);
        if (!is_tres || span_take(&item, "license/"))
            add_licence(licences, span_take_until(&item, is_tres ? '=' : ':'), workload->licences);
    }
    if (workload->node_licences)
        add_node_licences(licences, rows, workload->node_licences);
    job->tags[TAG_RESOURCES] = text_span(&licences->held);
    return text_check(&licences->held, error);
}
