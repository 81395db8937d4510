#include "jobs/script/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/embedded.h"
#include "jobs/classes/shell_code.h"
#include "jobs/script/launch.h"

/* However large the site's arrays may be, a script stays well below the few MiB that it takes. */
enum { MOST_COPIES = 5000, MOST_ROW_BYTES = 1 << 20 };

typedef struct {
    Text *out;
    Plan *plan;
    const Run *first;
    int64_t copies;
    RunMacros known;
    Words odd; /* values that the macros point to */
} Script;

static bool has_same_size(const Run *a, const Run *b)
{
    return a->np == b->np && a->nodes == b->nodes && a->most_nodes == b->most_nodes &&
           a->time_limit == b->time_limit;
}

/* The runs of an array point to one copy of its tag, so that comparing the pointers tells arrays
 * apart. The tag is random because all of a user's roots share one queue. */
static int form_array(Plan *plan, Run *first, uint32_t number, Error *error)
{
    char tag[BATCH_TAG_LENGTH + 1];
    size_t bytes = 0;
    int64_t copies = 0;
    if (!plan->submission.is_dry && getrandom(&number, sizeof number, 0) < 0)
        return FAIL_SYSTEM(error, "getrandom", "draw a tag");
    snprintf(tag, sizeof tag, "%08x", number);
    const char *kept = runs_keep(&plan->runs, span_of(tag));
    for (Run *run = first; run < plan->runs.items + plan->runs.count &&
                           copies < MIN(plan->limits.copies, MOST_COPIES) && bytes < MOST_ROW_BYTES;
         run++) {
        if (run->tag || !has_same_size(run, first))
            continue;
        run->tag = kept;
        run->position = copies++;
        bytes += strlen(run->name) + (run->parameters ? strlen(run->parameters) : 0);
    }
    EACH_RUN (run, &plan->runs)
        if (run->tag == kept)
            run->batch_index = copies > 1 ? run->position : BATCH_NO_INDEX;
    return runs_check(&plan->runs, error);
}

int script_form_arrays(Plan *plan, Error *error)
{
    uint32_t number = 0;
    EACH_RUN (run, &plan->runs)
        if (!run->tag && form_array(plan, run, number++, error) < 0)
            return -1;
    return 0;
}

static int add_head(const Script *script, Error *error)
{
    const Plan *plan = script->plan;
    const Run *run = script->first;
    Path log;
    LicenceRequest *licences = calloc(plan->class->resources.count + 1, sizeof *licences);
    int count = licences ? plan_licences(plan, run, licences, error) : FAIL_MEMORY(error);
    if (count >= 0 && home_batch_file(plan->home, run->tag, "log", &log, error) < 0)
        count = -1;
    text_add(script->out, "#!/bin/bash\n");
    if (count >= 0)
        plan->system->add_directives(
            script->out, &(BatchRequest){run->table ? run->table : run->name, run->tag, log.text,
                                         plan->target.partition, plan->target.account, run->nodes,
                                         run->most_nodes, run->np / run->threads, run->threads,
                                         run->cores_per_node, plan_is_exclusive(plan, run),
                                         MAX(run->time_limit, 0), script->copies, licences,
                                         (size_t)count, plan->target.options});
    free(licences);
    return count < 0 ? -1 : 0;
}

static void add_variable(Text *out, const char *name, const char *value)
{
    text_format(out, " %s=", name);
    add_shell_word(out, value);
}

/* Adds what differs from run to run, and notes the values that need care. */
static int add_values(Script *script, const Run *run, Error *error)
{
    Macros *all = &script->known.macros;
    RunMacros own;
    int status = run_macros_init(&own, script->plan->class, run, error);
    if (status == 0 && own.macros.count != all->count)
        status = FAIL(error, "the table's jobs differ in their parameters");
    text_add(script->out, "export");
    for (size_t i = 0; status == 0 && i < all->count; i++) {
        const char *value = own.macros.items[i].value;
        if (i == MACRO_JOB || i >= OWN_MACROS)
            add_variable(script->out, all->items[i].variable, value);
        if (!value || all->items[i].odd || is_plain(value))
            continue;
        words_add(&script->odd, value);
        if ((status = words_check(&script->odd, error)) == 0)
            all->items[i].odd = script->odd.items[script->odd.count - 1];
    }
    cJSON_Delete(own.parameters);
    return status;
}

static int add_cases(Script *script, Error *error)
{
    Macros *macros = &script->known.macros;
    text_format(script->out, "position=$%s\ncase $position in\n",
                script->plan->system->index_variable);
    EACH_RUN (run, &script->plan->runs) {
        if (run->tag != script->first->tag)
            continue;
        text_format(script->out, "%lld) ", (long long)run->position);
        if (add_values(script, run, error) < 0)
            return -1;
        text_add(script->out, " ;;\n");
    }
    text_add(script->out, "*) exit 1 ;;\nesac");
    macros->items[MACRO_JOB].value = macros->items[MACRO_FOLDER].value = NULL;
    for (size_t i = OWN_MACROS; i < macros->count; i++)
        macros->items[i].value = NULL;
    return 0;
}

static int add_variables(Script *script, Error *error)
{
    const Home *home = script->plan->home;
    const Run *run = script->first;
    Text *out = script->out;
    Path record;
    text_format(out, "\n# A job of the class %s, written by fragsim.\n", run->class);
    if (home_batch_file(home, run->tag, "", &record, error) < 0 ||
        (script->copies > 1 ? add_cases(script, error) : add_values(script, run, error)) < 0)
        return -1;
    if (!is_plain(record.text))
        script->known.macros.items[MACRO_MACHINE_FILE].odd = home->folder.text;
    text_format(out, "\nexport FRAGSIM_USER=%s FRAGSIM_NP=%s", home->user, script->known.np);
    add_variable(out, "FRAGSIM_DIR", home->folder.text);
    text_add(out, "/$FRAGSIM_JOB\nrecord=");
    add_shell_word(out, record.text);
    text_format(out, "%s\nranks=%lld across=%s\n", script->copies > 1 ? "$position" : "0",
                (long long)(run->np / run->threads), run_is_cyclic(run) ? "cyclic" : "block");
    if (script->plan->class->multithreaded || script->plan->class->threads_per_rank)
        text_format(out, "export OMP_NUM_THREADS=%lld SRUN_CPUS_PER_TASK=%lld\n",
                    (long long)run->threads, (long long)run->threads);
    return 0;
}

static void add_embedded(Text *out, const char *path)
{
    text_add(out, strstr(embedded_file(path), "\n\n") + 1);
}

static int fail_in(const Script *script, const char *key, Error *error)
{
    const Plan *plan = script->plan;
    return FAIL_HERE(error, plan->file->path, class_line(plan->file, plan->class, key));
}

/* It runs in a shell of its own, so that its `exit` and `cd` end with it. */
static int add_hook(const Script *script, const char *key, const char *code, Error *error)
{
    if (!code)
        return 0;
    text_format(script->out, "\njob_%s() (\n    ", key);
    if (macros_expand_code(script->out, code, &script->known.macros, error) < 0)
        return fail_in(script, key, error);
    text_add(script->out, "\n)\n");
    return 0;
}

static int add_launch(const Script *script, const char *name, const char *key, const char *code,
                      Error *error)
{
    bool is_one = code_is_one_program(code);
    text_format(script->out, "\njob_%s() {\n", name);
    if (script_add_environment(script->out, script->plan, script->first, code, error) < 0)
        return -1;
    text_add(script->out, is_one ? "    " : "    {\n");
    if (macros_expand_code(script->out, code, &script->known.macros, error) < 0)
        return fail_in(script, key, error);
    script->out->size -= script->out->size && script->out->data[script->out->size - 1] == '\n';
    text_add(script->out, is_one ? " &\n}\n" : "\n    } &\n}\n");
    return 0;
}

static int add_functions(const Script *script, Error *error)
{
    const JobClass *class = script->plan->class;
    add_embedded(script->out, "jobs/script/job.sh");
    if (class->checkpoint.command) {
        add_embedded(script->out, "jobs/script/checkpoint.sh");
        text_add(script->out, "\nmark=" CHECKPOINT_MARK " interval=");
        text_add_time(script->out, class->checkpoint.interval);
        text_add_char(script->out, '\n');
    }
    text_format(script->out, "\njob_list_hosts() { %s; }\n", script->plan->system->hosts_command);
    if (add_hook(script, "stage_in", class->stage_in, error) < 0 ||
        add_launch(script, "launch", "command", class->command, error) < 0 ||
        add_hook(script, "checkpoint", class->checkpoint.command, error) < 0 ||
        (class->checkpoint.restart &&
         add_launch(script, "restart", "checkpoint", class->checkpoint.restart, error) < 0))
        return -1;
    return add_hook(script, "stage_out", class->stage_out, error);
}

static void add_shared_inputs(const Script *script)
{
    const Plan *plan = script->plan;
    Text path = {0};
    if (!cJSON_GetArraySize(plan->submission.shared))
        return;
    text_add(script->out, "    cp -pRf --");
    JSON_EACH (name, plan->submission.shared) {
        text_clear(&path);
        text_format(&path, "%s/" TABLES_FOLDER "/%s/%s", plan->home->folder.text,
                    plan->submission.table, cJSON_IsString(name) ? name->valuestring : "");
        text_add_char(script->out, ' ');
        add_shell_word(script->out, text_string(&path));
    }
    text_add(script->out, " . || job_finish 1\n");
    text_free(&path);
}

/* What an earlier job of this name wrote must not pass for this one's progress or result. */
static int add_fresh_start(const Script *script, Error *error)
{
    const JobClass *class = script->plan->class;
    const char *files[] = {class->progress.file, class->result.file};
    text_add(script->out, "\njob_start_afresh() {\n    rm -f -- " OUTPUT_FILE);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        text_add(script->out, files[i] ? " " : "");
        if (files[i] && macros_expand_word(script->out, files[i], &script->known.macros, error) < 0)
            return -1;
    }
    text_add(script->out, "\n    exec >>" OUTPUT_FILE " 2>&1 || job_finish 1\n");
    add_shared_inputs(script);
    text_format(script->out, "%s    job_run_program launch\n}\n",
                class->stage_in ? "    job_stage stage_in || job_finish $?\n" : "");
    return 0;
}

static void add_steps(Text *out, const JobClass *class)
{
    text_add(out, "\njob_begin\n");
    if (class->checkpoint.command)
        text_add(out, "if [[ -e $mark ]]; then\n"
                      "    exec >>" OUTPUT_FILE " 2>&1\n"
                      "    job_note restarted\n"
                      "    job_run_program restart\n"
                      "else\n    job_start_afresh\nfi\n"
                      "job_await_program_saving\n"
                      "((code)) || rm -f \"$mark\"\n");
    else
        text_add(out, "job_start_afresh\njob_await_program\n");
    if (class->stage_out)
        text_add(out, "job_stage stage_out || code=$((code ? code : $?))\n");
    text_add(out, "job_finish \"$code\"\n");
}

int script_add(Text *out, Plan *plan, const Run *first, Error *error)
{
    Script script = {out, plan, .first = first};
    EACH_RUN (run, &plan->runs)
        script.copies += run->tag == first->tag;
    bool done = run_macros_init(&script.known, plan->class, first, error) == 0 &&
                add_head(&script, error) == 0 && add_variables(&script, error) == 0 &&
                add_functions(&script, error) == 0 && add_fresh_start(&script, error) == 0;
    add_steps(out, plan->class);
    cJSON_Delete(script.known.parameters);
    words_free(&script.odd);
    return done ? text_check(out, error) : -1;
}
