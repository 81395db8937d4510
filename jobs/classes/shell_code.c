#include "jobs/classes/shell_code.h"

#include <ctype.h>
#include <string.h>

/* `at` is at a `<<`, which may be a shift or a `<<<` too. */
static size_t note_document(ShellScan *scan, const char *at)
{
    size_t size = strspn(at, "<");
    const char *word = at + size + strspn(at + size, "- \t");
    bool is_quoted = *word && strchr("'\"\\", *word);
    word += is_quoted;
    if (size == 2 && (isalpha((unsigned char)*word) || *word == '_')) {
        scan->next_line = is_quoted ? IN_QUOTED_DOCUMENT : IN_DOCUMENT;
        scan->end = (Span){word, strspn(word, WORD_CHARACTERS)};
    }
    return size;
}

/* `at` is at a newline outside quotes. */
static void begin_line(ShellScan *scan, const char *at)
{
    Span line = span_trim((Span){at + 1, strcspn(at + 1, "\n")});
    if (scan->quoting < IN_DOCUMENT)
        scan->quoting = scan->next_line;
    scan->next_line = BARE;
    if (scan->quoting != BARE && line.size == scan->end.size &&
        memcmp(line.at, scan->end.at, line.size) == 0)
        scan->quoting = BARE;
}

size_t shell_scan_step(ShellScan *scan, const char *at)
{
    Quoting was = scan->quoting;
    if (*at == '\\' && at[1] && (was == BARE || was == IN_DOUBLE || was == IN_DOCUMENT))
        return 2;
    if (was == IN_SINGLE || was == IN_DOUBLE)
        scan->quoting = *at == (was == IN_SINGLE ? '\'' : '"') ? BARE : was;
    else if (*at == '\n')
        begin_line(scan, at);
    else if (was != BARE)
        return 1;
    else if (*at == '\'' || *at == '"')
        scan->quoting = *at == '"' ? IN_DOUBLE : IN_SINGLE;
    else if (*at == '#' && (at == scan->code || isspace((unsigned char)at[-1])))
        scan->quoting = IN_COMMENT;
    else if (at[0] == '<' && at[1] == '<')
        return note_document(scan, at);
    return 1;
}

bool code_is_one_program(const char *code)
{
    ShellScan scan = {.code = code};
    for (const char *at = code; *at; at += shell_scan_step(&scan, at)) {
        bool redirects = *at == '&' && ((at > code && strchr("<>", at[-1])) || at[1] == '>');
        if (scan.quoting == BARE && strcmp(at, "\n") == 0) /* as YAML's blocks end */
            break;
        if (scan.quoting == IN_COMMENT ||
            (scan.quoting == BARE && !redirects && strchr(";&|\n", *at)))
            return false;
    }
    return scan.quoting == BARE;
}

bool code_has_word(const char *code, const char *word)
{
    for (size_t size; *code; code += MAX(size, 1)) {
        size = strspn(code, WORD_CHARACTERS ".");
        if (size == strlen(word) && strncmp(code, word, size) == 0)
            return true;
    }
    return false;
}

bool code_reads_text_again(const char *code)
{
    static const char *const always[] = {"eval", "ssh", "rsh", "pdsh", "awk", "sed", "let", "trap"};
    static const char *const flagged[] = {"sh",   "bash", "dash",   "ksh",     "zsh", "csh",
                                          "tcsh", "perl", "python", "python3", "ruby"};
    bool takes_code = strstr(code, "c '") || strstr(code, "c \"") || strstr(code, " -c ") ||
                      strstr(code, " -e ") || strstr(code, "<<") || strchr(code, '|');
    for (size_t i = 0; i < COUNT_OF(always); i++)
        if (code_has_word(code, always[i]))
            return true;
    for (size_t i = 0; takes_code && i < COUNT_OF(flagged); i++)
        if (code_has_word(code, flagged[i]))
            return true;
    return strstr(code, "((") || strstr(code, "[[");
}
