#include "jobs/home.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jobs/classes/macros.h"

enum { NAME_LIMIT = 200 };

static bool is_printable(Span text)
{
    for (size_t size; text.size; text = span_after(text, size))
        if (!(size = span_character_size(text)))
            return false;
    return true;
}

int check_job_name(const char *what, const char *name, Error *error)
{
    Span text = span_of(name);
    const char *fault = NULL;
    if (!text.size || text.size > NAME_LIMIT)
        fault = "have 1 to 200 characters";
    else if (strchr(name, '/'))
        fault = "have no /";
    else if (*name == '.' || *name == '-')
        fault = "not start with . or -";
    else if (!is_printable(text))
        fault = "be printable text";
    return fault ? FAIL(error, "%s is '%s'; it must %s", what, span_excerpt(text).text, fault) : 0;
}

bool path_stays_inside(const char *path)
{
    for (Span rest = span_of(path); rest.size;)
        if (span_is(span_take_until(&rest, '/'), ".."))
            return false;
    return *path && *path != '/';
}

static int locate_root(Home *home, const ClassFile *file, const char *own_home, Error *error)
{
    Path beside;
    Path here;
    if (strncmp(file->root, "~/", 2) == 0)
        return path_format(&home->root, error, "%s%s", own_home, file->root + 1);
    if (*file->root == '/')
        return path_format(&home->root, error, "%s", file->root);
    if (path_beside(&beside, file->path, ".", error) < 0)
        return -1;
    if (!realpath(beside.text, here.text))
        return FAIL_SYSTEM(error, beside.text, "find the folder");
    return path_format(&home->root, error, "%s/%s", here.text, file->root);
}

int home_locate(Home *home, const ClassFile *file, Error *error)
{
    const struct passwd *user = getpwuid(getuid());
    *home = (Home){0};
    if (user && is_plain(user->pw_name))
        snprintf(home->user, sizeof home->user, "%s", user->pw_name);
    else
        snprintf(home->user, sizeof home->user, "%u", getuid());
    if (locate_root(home, file, user ? user->pw_dir : "", error) < 0)
        return -1;
    /* It is written in directives, which have no way to quote these. */
    if (strpbrk(home->root.text, "\"\\%") || !is_printable(span_of(home->root.text)))
        return FAIL_AT(error, file->path, node_member(yaml_tree_root(file->tree), "root")->line,
                       "the root's path has a \", \\, %% or control character; choose another");
    size_t size = strlen(home->root.text);
    return path_format(&home->folder, error, "%s%s%s", home->root.text,
                       home->root.text[size - 1] == '/' ? "" : "/", home->user);
}

int home_file(const Home *home, const char *name, Path *path, Error *error)
{
    return path_format(path, error, "%s/%s", home->folder.text, name);
}

int home_batch_file(const Home *home, const char *tag, const char *ending, Path *path, Error *error)
{
    return path_format(path, error, "%s/" OWN_FOLDER "/batch/%s.%s", home->folder.text, tag,
                       ending);
}
