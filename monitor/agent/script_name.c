#include "monitor/agent/script_name.h"

#include <fnmatch.h>
#include <string.h>

#include "base/os/path.h"

/* Patterns are the shell's extended ones. An option that none of them knows ends the search: what
 * follows -c or -e is code, and what follows that is data. */
typedef struct {
    const char *programs;
    const char *plain;      /* options that leave the script to follow */
    const char *with_value; /* the same, but they take the next argument */
    const char *introducer; /* if set, only the argument after it, or its own end, is a script */
} Interpreter;

static const Interpreter INTERPRETERS[] = {
    {"@(python|pypy)*([0-9.])", "@(-+([bBdEiIOPqsSuv])?(m)|-m|-[WX]?*)", "-[WX]", NULL},
    {"@(sh|bash|dash|zsh|ksh|csh|tcsh)", "@(-+([eflnuvx])|--@(login|norc|noprofile))", "-*([eux])o",
     NULL},
    {"perl*([0-9.])", "@(-+([tTwW])|-I?*)", "-I", NULL},
    {"ruby*([0-9.])", "@(-[vw]|-I?*)", "-I", NULL},
    {"julia", "@(--project?(=*)|--@(threads|procs|sysimage|startup-file)=*|-[Otp][0-9]*)", "-[tp]",
     NULL},
    {"@(node|nodejs)", "--max-old-space-size=*", "", NULL},
    {"@(lua|php|tclsh)*([0-9.])", "", "", NULL},
    {"Rscript", "--vanilla", "", NULL},
    {"R", "--@(no-*|slave|vanilla|quiet|save|restore)", "", "--file="},
    {"java", "@(-[DX]*|-server)", "-@(cp|classpath)", "-jar"},
};

static bool matches(const char *pattern, const char *text)
{
    return *pattern && fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* NULL at the end, and for an argument that is cut short. */
static const char *take_argument(Span *rest)
{
    const char *argument = rest->at;
    if (!rest->size || !memchr(argument, '\0', rest->size))
        return NULL;
    span_take_until(rest, '\0');
    return argument;
}

static const char *find_script(const Interpreter *interpreter, Span rest)
{
    const char *introducer = interpreter->introducer;
    for (const char *argument; (argument = take_argument(&rest));) {
        if (introducer && strncmp(argument, introducer, strlen(introducer)) == 0)
            return strchr(introducer, '=') ? argument + strlen(introducer) : take_argument(&rest);
        if (*argument != '-' && *argument != '+')
            return introducer ? NULL : argument;
        if (matches(interpreter->with_value, argument))
            take_argument(&rest);
        else if (!matches(interpreter->plain, argument))
            return NULL;
    }
    return NULL;
}

Span script_name(Span command_line)
{
    const char *program = take_argument(&command_line);
    for (size_t i = 0; program && i < COUNT_OF(INTERPRETERS); i++)
        if (matches(INTERPRETERS[i].programs, path_base(program))) {
            const char *script = find_script(&INTERPRETERS[i], command_line);
            return span_of(script ? path_base(script) : "");
        }
    return span_of("");
}
