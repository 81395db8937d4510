/* A user's place under the class file's root: ROOT/USER/NAME is a job's folder, and
 * ROOT/USER/.fragsim holds the history, the scripts and what the jobs note. */
#ifndef FRAGSIM_JOBS_HOME_H
#define FRAGSIM_JOBS_HOME_H

#include "base/os/path.h"
#include "jobs/classes/classes.h"
#include "jobs/history/store.h"

#define OWN_FOLDER ".fragsim"
#define HISTORY_FILE OWN_FOLDER "/history.db"
#define TABLES_FOLDER OWN_FOLDER "/tables" /* each table's shared inputs */
#define INCOMING_FOLDER OWN_FOLDER "/incoming"
#define RECEIPTS_FOLDER OWN_FOLDER "/receipts"
/* In a job's folder: */
#define OUTPUT_FILE "fragsim.out"
#define CHECKPOINT_MARK ".fragsim-checkpoint"

typedef struct {
    Path root, folder; /* absolute */
    char user[64];
    Store *store; /* NULL until it is opened */
    int lock;     /* 0 if none is held */
} Home;

/* Touches no file. */
int home_locate(Home *home, const ClassFile *file, Error *error);

int home_file(const Home *home, const char *name, Path *path, Error *error);
/* A file of the batch job that has this tag, such as its script. */
int home_batch_file(const Home *home, const char *tag, const char *ending, Path *path,
                    Error *error);

/* Refuses what could not be a folder right under the user's, or would pass for an option. */
int check_job_name(const char *what, const char *name, Error *error);
/* True if a relative path cannot lead out of the folder in which it starts. */
bool path_stays_inside(const char *path);

#endif
