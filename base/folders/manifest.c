#include "base/folders/manifest.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/os/path.h"
#include "base/text.h"
#include "base/version.h"

enum { MANIFEST_LIMIT = 64 << 20 };

cJSON *manifest_create(const char *command, Span title)
{
    cJSON *manifest = cJSON_CreateObject();
    if (cJSON_AddNumberToObject(manifest, "format_version", RESULT_FORMAT_VERSION) &&
        cJSON_AddStringToObject(manifest, "program", "fragsim") &&
        cJSON_AddStringToObject(manifest, "version", FRAGSIM_VERSION) &&
        cJSON_AddStringToObject(manifest, "command", command) &&
        cJSON_AddStringToObject(manifest, "title", span_excerpt(title).text) &&
        cJSON_AddObjectToObject(manifest, "options") && cJSON_AddArrayToObject(manifest, "inputs"))
        return manifest;
    cJSON_Delete(manifest);
    return NULL;
}

cJSON *manifest_options(const cJSON *manifest)
{
    return cJSON_GetObjectItem(manifest, "options");
}

bool manifest_add_input(cJSON *manifest, const char *role, const char *path, Digest digest)
{
    char sum[48];
    snprintf(sum, sizeof sum, "crc32:%08x:%llu", digest.crc32, (unsigned long long)digest.bytes);
    cJSON *input = cJSON_CreateObject();
    if (cJSON_AddStringToObject(input, "role", role) &&
        cJSON_AddStringToObject(input, "name", span_excerpt(span_of(path_base(path))).text) &&
        cJSON_AddStringToObject(input, "digest", sum) &&
        cJSON_AddItemToArray(cJSON_GetObjectItem(manifest, "inputs"), input))
        return true;
    cJSON_Delete(input);
    return false;
}

static bool is_at_default(const cJSON *value, const Option *option)
{
    Option alone[] = {*option, {0}};
    union {
        StringList list;
        int64_t number;
    } preset = {{0}};
    alone->offset = 0;
    options_set_presets(alone, &preset);
    cJSON *usual = json_settle(option_json(alone, &preset));
    bool is_axis =
        option->kind != OPTION_LIST && cJSON_IsArray(value) && cJSON_GetArraySize(value) == 1;
    cJSON *own = json_settle(cJSON_Duplicate(is_axis ? value->child : value, true));
    bool same = cJSON_Compare(own, usual, true);
    cJSON_Delete(own);
    cJSON_Delete(usual);
    options_release(alone, &preset);
    return same;
}

bool manifest_note_defaults(cJSON *manifest, const Option *options)
{
    cJSON *names = cJSON_GetObjectItem(manifest, "at_default");
    bool whole = names || (names = cJSON_AddArrayToObject(manifest, "at_default"));
    for (; whole && options->name; options++) {
        OptionKey key = option_key(options->name);
        const cJSON *value = cJSON_GetObjectItem(manifest_options(manifest), key.text);
        whole = !value || !is_at_default(value, options) || json_put_text(names, NULL, key.text);
    }
    return whole;
}

bool manifest_note_lines(cJSON *manifest, const char *name, size_t lines)
{
    cJSON *counts = cJSON_GetObjectItem(manifest, "lines");
    return json_put_real(counts ? counts : cJSON_AddObjectToObject(manifest, "lines"), name,
                         (double)lines);
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; place && text < place; text++)
        line += *text == '\n';
    return line;
}

static int check_version(const cJSON *manifest, const char *path, Error *error)
{
    const cJSON *version = cJSON_GetObjectItem(manifest, "format_version");
    if (!cJSON_IsNumber(version) || strcmp(json_text(manifest, "program"), "fragsim") != 0)
        return FAIL_AT(error, path, 1, "this is not the manifest of a fragsim result folder");
    if (version->valueint > RESULT_FORMAT_VERSION)
        return FAIL_AT(error, path, 1,
                       "format_version %d is newer than the %d that this fragsim reads; upgrade it",
                       version->valueint, RESULT_FORMAT_VERSION);
    return 0;
}

cJSON *manifest_read(const char *folder, Error *error)
{
    Path path;
    Text text = {0};
    cJSON *manifest = NULL;
    if (path_format(&path, error, "%s/" MANIFEST_FILE, folder) == 0 &&
        input_read_file(path.text, &text, MANIFEST_LIMIT, error) == 0) {
        const char *end = NULL;
        manifest = cJSON_ParseWithOpts(text_string(&text), &end, true);
        if (!manifest)
            (void)FAIL_AT(error, path.text, line_of(text_string(&text), end), "malformed JSON");
    }
    text_free(&text);
    if (manifest && check_version(manifest, path.text, error) < 0) {
        cJSON_Delete(manifest);
        return NULL;
    }
    return manifest;
}

/* A study file counts through the options that it gives, so that its comments may change. */
static const cJSON *next_data_input(const cJSON *input)
{
    while (input && strcmp(json_text(input, "role"), "study") == 0)
        input = input->next;
    return input;
}

static const cJSON *differing_input(const cJSON *a, const cJSON *b)
{
    a = next_data_input(cJSON_GetArrayItem(cJSON_GetObjectItem(a, "inputs"), 0));
    b = next_data_input(cJSON_GetArrayItem(cJSON_GetObjectItem(b, "inputs"), 0));
    for (; a && b; a = next_data_input(a->next), b = next_data_input(b->next))
        if (strcmp(json_text(a, "digest"), json_text(b, "digest")) != 0)
            break;
    return a ? a : b;
}

static bool lists(const cJSON *manifest, const char *key, const char *name)
{
    JSON_EACH (item, cJSON_GetObjectItem(manifest, key))
        if (cJSON_IsString(item) && strcmp(item->valuestring, name) == 0)
            return true;
    return false;
}

static const char *first_unmatched(const cJSON *manifest, const cJSON *other)
{
    JSON_EACH (option, manifest_options(manifest)) {
        if (!option->string)
            return "options";
        const cJSON *value = cJSON_GetObjectItem(manifest_options(other), option->string);
        if (value ? !cJSON_Compare(option, value, true)
                  : !lists(manifest, "at_default", option->string))
            return option->string;
    }
    return NULL;
}

const char *manifest_difference(const cJSON *a, const cJSON *b)
{
    if (strcmp(json_text(a, "command"), json_text(b, "command")) != 0)
        return "command";
    const cJSON *input = differing_input(a, b);
    if (input)
        return json_text(input, "name");
    const char *difference = first_unmatched(a, b);
    return difference ? difference : first_unmatched(b, a);
}

uint32_t manifest_fingerprint(const cJSON *manifest)
{
    Text text = {0};
    json_add_line(&text, manifest_options(manifest));
    for (const cJSON *input = cJSON_GetArrayItem(cJSON_GetObjectItem(manifest, "inputs"), 0);
         (input = next_data_input(input)); input = input->next)
        text_add(&text, json_text(input, "digest"));
    uint32_t sum = (uint32_t)crc32_z(0, (const Bytef *)text_string(&text), text.size);
    text_free(&text);
    return sum;
}

bool manifest_lists(const cJSON *manifest, const char *name)
{
    return lists(manifest, "files", name);
}
