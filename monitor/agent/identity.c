#include "monitor/agent/identity.h"

#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/os/path.h"
#include "monitor/agent/script_name.h"
#include "monitor/kernel_file.h"

enum { KERNEL_NAME_SIZE = 15 }; /* at which the kernel cuts a program's name */

/* Empty without the right to see it. */
static Span executable_of(const ProcessReader *reader, Path *target)
{
    Path link;
    Error unused;
    ssize_t size = -1;
    if (path_format(&link, &unused, "%s/proc/%d/exe", reader->root ? reader->root : "",
                    reader->pid) == 0)
        size = readlink(link.text, target->text, sizeof target->text - 1);
    target->text[MAX(size, 0)] = '\0';
    const char *name = path_base(target->text);
    const char *deleted = strstr(name, " (deleted)");
    return (Span){name, deleted ? (size_t)(deleted - name) : strlen(name)};
}

/* The kernel's name is that by which the program was started, unless it is cut short or the
 * program has renamed its thread. */
static Span app_of(const char *known, Span executable, Span command_line, Span script)
{
    size_t size = strlen(known);
    /* A program that rewrites its title has its arguments in the first one. */
    Span called = span_of(path_base(command_line.at));
    const Span names[] = {executable, span_take_until(&called, ' '), script};
    if (!command_line.size) /* of the kernel's threads, kworker/0:1 and its like are one */
        return (Span){known, strcspn(known, "/")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if ((names[i].size == size || (size == KERNEL_NAME_SIZE && names[i].size > size)) &&
            memcmp(names[i].at, known, size) == 0)
            return names[i];
    return executable.size ? executable : span_of(known);
}

/* The uid stands in for a user without a name. */
static const char *user_name(UserNames *users, uid_t uid, const char *uid_text)
{
    char buffer[4096];
    struct passwd entry;
    struct passwd *found = NULL;
    if (users->names.failed)
        return uid_text;
    uint32_t index = names_add(&users->uids, span_of(uid_text));
    if (index == users->names.count) {
        getpwuid_r(uid, &entry, buffer, sizeof buffer, &found);
        words_add(&users->names, found ? found->pw_name : uid_text);
    }
    return index < users->names.count ? users->names.items[index] : uid_text;
}

void user_names_free(UserNames *users)
{
    names_free(&users->uids);
    words_free(&users->names);
}

void identity_read(Identity *identity, const ProcessReader *reader, UserNames *users)
{
    Path target;
    Text command_line = {0};
    *identity = (Identity){0};
    kernel_file_add_once(kernel_file_open(reader->root, "proc/%d/cmdline", reader->pid),
                         &command_line, 1);
    Span script = script_name(text_span(&command_line));
    identity->script = tag_text(script);
    identity->app = tag_text(app_of(reader->facts.program, executable_of(reader, &target),
                                    text_span(&command_line), script));
    text_free(&command_line);
    identity->job = slurm_job_of(reader);
    if (reader->facts.uid == UID_UNKNOWN)
        return;
    snprintf(identity->uid, sizeof identity->uid, "%u", reader->facts.uid);
    identity->user = tag_text(span_of(user_name(users, reader->facts.uid, identity->uid)));
}
