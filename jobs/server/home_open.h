/* Opens a user's history, under the user's lock.
 *
 * Each request of that user which may write takes the lock, and holds it to its end. So what a
 * request reads of the history, the receipts and the names in use stays true while it acts on it.
 */
#ifndef FRAGSIM_JOBS_SERVER_HOME_OPEN_H
#define FRAGSIM_JOBS_SERVER_HOME_OPEN_H

#include "jobs/home.h"

/* Makes what is lacking, waits for the user's other commands, and opens the history. */
int home_open(Home *home, Error *error);
/* The same if the user has had a history, and else nothing. One in a read-only folder is opened to
 * read, with no lock. */
int home_visit(Home *home, Error *error);
void home_close(Home *home);

#endif
