/* One class's keys, for classes.c. Those at the top of the file are every class's defaults. */
#ifndef FRAGSIM_JOBS_CLASSES_CLASS_KEYS_H
#define FRAGSIM_JOBS_CLASSES_CLASS_KEYS_H

#include "jobs/classes/class.h"

/* Refuses a key that no class has. The suggestion holds it, and may have seen other keys. */
int class_check_key(const ClassFile *file, const Node *key, Suggestion *name, Error *error);

/* Call class_free whether or not it fails. */
int class_read(JobClass *class, const ClassFile *file, const Node *node, Error *error);
void class_free(JobClass *class);

#endif
