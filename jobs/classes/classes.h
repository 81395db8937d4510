/* The class file, in which an administrator describes the jobs that users may submit. */
#ifndef FRAGSIM_JOBS_CLASSES_CLASSES_H
#define FRAGSIM_JOBS_CLASSES_CLASSES_H

#include "jobs/classes/class.h"

enum { CLASS_FILE_VERSION = 1, CLASS_FILE_LIMIT = 1 << 20 };

/* The path must outlive the file. Call class_file_free whether or not it fails. */
int class_file_parse(ClassFile *file, const char *path, Span text, Error *error);
void class_file_free(ClassFile *file);

const JobClass *class_file_find(const ClassFile *file, const char *name, Error *error);

/* The name must be one of a class's resources. */
bool class_licence_is_node_locked(const ClassFile *file, const char *name);
/* What a job of `np` ranks takes of one, on each node if it is node-locked; or -1 if it could never
 * have it. */
int64_t class_licences(const ClassFile *file, const char *name, int64_t np, Error *error);

#endif
