#include "jobs/classes/classes.h"

#include <stdlib.h>
#include <string.h>

#include "base/options/yaml_options.h"
#include "batch/systems.h"
#include "jobs/classes/class_keys.h"

static const Option file_options[] = {
    {"root", OPTION_TEXT, offsetof(ClassFile, root), .operand = "a folder"},
    {"system", OPTION_CHOICE, offsetof(ClassFile, system), .choices = batch_system_name},
    {0},
};

static uint32_t find_resource(const ClassFile *file, const char *name)
{
    return names_find(&file->site.licence_names, span_of(name));
}

static int read_resources(ClassFile *file, const Node *list, Error *error)
{
    const Names *names = &file->site.licence_names;
    if (cluster_read_licences(&file->site, list, error) < 0)
        return -1;
    for (size_t i = 0; i < names->count; i++)
        if (check_plain_word("name", names->spellings[i], error) < 0)
            return FAIL_HERE(error, file->path, file->site.licences[i].line);
    return 0;
}

static int check_resources(const ClassFile *file, const JobClass *class, Error *error)
{
    for (size_t i = 0; i < class->resources.count; i++) {
        Suggestion name = {.typed = span_of(class->resources.items[i])};
        if (find_resource(file, class->resources.items[i]) != NAME_NONE)
            continue;
        for (size_t known = 0; known < file->site.licence_names.count; known++)
            suggestion_consider(&name, file->site.licence_names.spellings[known]);
        error_write(error, "unknown resource '%s'; ", span_excerpt(name.typed).text);
        if (name.nearest)
            error_append(error, "did you mean '%s'?", name.nearest);
        else
            error_append(error, "list it under 'resources' at the top");
        return FAIL_HERE(error, file->path, class_line(file, class, "resources"));
    }
    return 0;
}

static int read_classes(ClassFile *file, const Node *root, Error *error)
{
    const Node *map = node_member(root, "classes");
    if (!map || map->kind != NODE_MAP || !map->count)
        return FAIL_AT(error, file->path, (map ? map : root)->line,
                       "expected 'classes:', and under it each class's name with its keys");
    if (!(file->classes = calloc(map->count, sizeof(JobClass))))
        return FAIL_MEMORY(error);
    for (const Node *node = map->first; node; node = node->next) {
        JobClass *class = &file->classes[file->class_count++];
        if (class_read(class, file, node, error) < 0 || check_resources(file, class, error) < 0)
            return -1;
    }
    return 0;
}

static int read_top_key(ClassFile *file, const Node *value, Error *error)
{
    static const char *const read_elsewhere[] = {"classes", "format_version"};
    const char *key = value->key->text;
    Suggestion name = {.typed = span_of(key)};
    const Option *option = option_find(file_options, &name);
    if (option)
        return option_set_from_node(option, file, value, file->path, error);
    for (size_t i = 0; i < COUNT_OF(read_elsewhere); i++) {
        if (strcmp(key, read_elsewhere[i]) == 0)
            return 0;
        suggestion_consider(&name, read_elsewhere[i]);
    }
    return class_check_key(file, value->key, &name, error);
}

int class_file_parse(ClassFile *file, const char *path, Span text, Error *error)
{
    *file = (ClassFile){
        path, yaml_tree_parse(path, text, error),
        .site = {path, .licence_names.tells_case_apart = true, .counts_may_lack = true}};
    if (!file->tree)
        return -1;
    const Node *root = yaml_tree_root(file->tree);
    if (root->kind != NODE_MAP)
        return FAIL_AT(error, path, root->line,
                       "expected a class file, with 'root:' and 'classes:'");
    if (yaml_check_version(root, CLASS_FILE_VERSION, path, error) < 0)
        return -1;
    for (const Node *value = root->first; value; value = value->next)
        if (read_top_key(file, value, error) < 0)
            return -1;
    if (!file->root)
        return FAIL_AT(error, path, root->line, "expected 'root:', the folder that holds the jobs");
    return read_resources(file, node_member(root, "resources"), error) < 0
               ? -1
               : read_classes(file, root, error);
}

void class_file_free(ClassFile *file)
{
    for (size_t i = 0; i < file->class_count; i++)
        class_free(&file->classes[i]);
    cluster_free(&file->site);
    free(file->classes);
    yaml_tree_destroy(file->tree);
    *file = (ClassFile){0};
}

const JobClass *class_file_find(const ClassFile *file, const char *name, Error *error)
{
    Suggestion nearest = {.typed = span_of(name)};
    for (size_t i = 0; i < file->class_count; i++) {
        if (strcmp(file->classes[i].name, name) == 0)
            return &file->classes[i];
        suggestion_consider(&nearest, file->classes[i].name);
    }
    (void)FAIL_AT(error, file->path, 0, "has no class '%s'; did you mean '%s'?",
                  span_excerpt(nearest.typed).text, nearest.nearest);
    return NULL;
}

bool class_licence_is_node_locked(const ClassFile *file, const char *name)
{
    return file->site.licences[find_resource(file, name)].is_node_locked;
}

int64_t class_licences(const ClassFile *file, const char *name, int64_t np, Error *error)
{
    uint32_t number = find_resource(file, name);
    const Licence *licence = &file->site.licences[number];
    int64_t count = cluster_licence_need(&file->site, number, (int32_t)np, error);
    if (licence->is_node_locked && count > licence_most_on_a_node(licence))
        return FAIL_AT(
            error, file->path, licence->line,
            "a job with np %lld takes %lld licences of %s on each node, but a node has only %d",
            (long long)np, (long long)count, name, licence_most_on_a_node(licence));
    if (licence->count && count > licence->count)
        return FAIL_AT(error, file->path, licence->line,
                       "a job with np %lld takes %lld licences of %s, but there are only %lld",
                       (long long)np, (long long)count, name, (long long)licence->count);
    return count;
}
