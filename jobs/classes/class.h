/* A class of jobs and the file that holds it, once they are read. */
#ifndef FRAGSIM_JOBS_CLASSES_CLASS_H
#define FRAGSIM_JOBS_CLASSES_CLASS_H

#include "base/io/yaml_tree.h"
#include "profiles/profile.h"
#include "resources/cluster/cluster.h"
#include "study/replay/settings.h"

#define LONGEST_JOB (366 * 86400 * SECOND)

/* A text that is not given is NULL. */
typedef struct {
    const char *name;
    const Node *node;
    const char *app, *partition, *account, *include;
    const char *stage_in, *command, *stage_out;
    bool time_mpi, multithreaded, exclusive;
    int64_t threads_per_rank; /* 0 if not given */
    Time time;
    StringList resources, options, results;
    ProfileSettings profile; /* as written */
    ReplaySettings replay;   /* the machine, the mode and its limits */
    struct {
        const char *file, *step, *error;
    } progress;
    struct {
        const char *file, *value;
    } result;
    struct {
        Time interval;
        const char *command, *restart;
    } checkpoint;
} JobClass;

typedef struct {
    const char *path; /* for messages, and for the files that it names */
    YamlTree *tree;
    const char *root;
    int64_t system;
    Cluster site; /* only its licences */
    JobClass *classes;
    size_t class_count;
} ClassFile;

/* A key's value in the class itself, with - or _ between its words; or NULL. */
const Node *class_own_member(const JobClass *class, const char *key);
/* The class's own value, else the one at the top, else NULL. */
const Node *class_member(const ClassFile *file, const JobClass *class, const char *key);
/* Where a key stands, in the class or else at the top; the class's line if it is in neither. */
size_t class_line(const ClassFile *file, const JobClass *class, const char *key);

/* For what goes into a directive as it is: a partition, an account, a licence. */
int check_plain_word(const char *what, const char *word, Error *error);

#endif
