#include "plots/report.h"

#include <stdlib.h>

#include "base/folders/folder.h"
#include "base/os/path.h"
#include "plots/cut_tables.h"
#include "plots/page.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/what_if.h"

static int fill_for_command(Report *report, const char *manifest_path, Error *error)
{
    static const struct {
        const char *command;
        int (*fill)(Report *report, Error *error);
    } kinds[] = {
        {"run", report_of_run},
        {"sweep", report_of_sweep},
        {"advise", report_of_advice},
        {"audit", report_of_audit},
        {"fit", report_of_fit},
        {"indicators", report_of_indicators},
        {"inspect", report_of_inspection},
        {"stats", report_of_samples},
        {"calibrate", report_of_calibration},
        {"job history", report_of_history},
    };
    Span command = span_of(json_text(report->manifest, "command"));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_is(command, kinds[i].command))
            return kinds[i].fill(report, error);
    return FAIL_AT(
        error, manifest_path, 1,
        "command is '%s'; expected run, sweep, advise, audit, fit, indicators, inspect, stats, "
        "calibrate or "
        "job history",
        span_excerpt(command).text);
}

static int fill(Report *report, const char *manifest_path, Error *error)
{
    const cJSON *profile = cJSON_GetObjectItem(report->manifest, "profile");
    report->profile.only_winners = cJSON_IsTrue(cJSON_GetObjectItem(profile, "only_winners"));
    report->profile.emulated = cJSON_IsTrue(cJSON_GetObjectItem(profile, "emulated"));
    const cJSON *pairs = cJSON_GetObjectItem(report->manifest, "pairs");
    report->profile.pairs_emulated = cJSON_IsTrue(cJSON_GetObjectItem(pairs, "emulated"));
    report->profile.pairs_at_random = cJSON_IsTrue(cJSON_GetObjectItem(pairs, "at_random"));
    return fill_for_command(report, manifest_path, error) < 0 ? -1 : add_what_if(report, error);
}

static int load(Report *report, Error *error)
{
    Path path;
    if (path_format(&path, error, "%s/" MANIFEST_FILE, report->folder) < 0)
        return -1;
    if (!folder_lock_take_turn(&report->lock, report->folder) || !path_exists(path.text))
        return FAIL_AT(error, report->folder, 0,
                       "has no " MANIFEST_FILE
                       "; expected a folder that 'run --out', 'sweep' or 'calibrate' wrote");
    if (!(report->manifest = manifest_read(report->folder, error)) ||
        refuse_cut_tables(report->folder, report->manifest, error) < 0)
        return -1;
    return fill(report, path.text, error);
}

Report *report_load(const char *folder, Error *error)
{
    Report *report = calloc(1, sizeof *report);
    if (!report) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    report->folder = folder;
    if (load(report, error) == 0)
        return report;
    report_destroy(report);
    return NULL;
}

Report *report_from_tables(cJSON *manifest, const LooseTable *tables, Error *error)
{
    Report *report = manifest ? calloc(1, sizeof *report) : NULL;
    if (!report) {
        cJSON_Delete(manifest);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    report->folder = "";
    report->manifest = manifest;
    report->loose = tables;
    if (fill(report, MANIFEST_FILE, error) == 0)
        return report;
    report_destroy(report);
    return NULL;
}

void report_destroy(Report *report)
{
    if (!report)
        return;
    folder_lock_close(&report->lock);
    cJSON_Delete(report->manifest);
    answer_free(&report->answer);
    gallery_free(&report->gallery);
    text_free(&report->main_table);
    for (size_t i = 0; i < report->block_count; i++)
        text_free(&report->blocks[i].text);
    text_free(&report->tables);
    free(report);
}

ReportStatus report_write(Report *report, FigureFormats formats, Error *error)
{
    Path page;
    if (path_format(&page, error, "%s/" REPORT_FILE, report->folder) < 0 ||
        gnuplot_write_sources(&report->gallery, report->folder, formats, error) < 0)
        return REPORT_FAILED;
    if (gnuplot_draw(&report->gallery, report->folder, formats, error) == 0)
        return gnuplot_write_pictures(&report->gallery, report->folder, error) < 0 ||
                       page_write(report, true, error) < 0
                   ? REPORT_FAILED
                   : REPORT_WHOLE;
    /* A report that is there is of these same tables, and may have its pictures. */
    if (!path_exists(page.text) && page_write(report, false, error) < 0)
        return REPORT_FAILED;
    return REPORT_UNDRAWN;
}
