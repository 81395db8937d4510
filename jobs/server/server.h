/* All that happens on the cluster, behind one call: a request and its answer are JSON objects, so
 * that the same code serves a user there and one at the far end of an SSH connection.
 *
 * A request has `version`, `verb` and `classes` (a path), and `classes_text` if the file came
 * along.
 *
 *   verb      also takes                    its answer has
 *   script    order, shared, profiles       script
 *   prepare   order, profiles               folder, include, incoming, last_id;
 *                                           `inputs` and `is_busy` for a repeat
 *   submit    the same, inputs, shared,     runs
 *             incoming, last_id
 *   discard   incoming
 *   confirm   submission
 *   status    name, submission or neither   runs
 *   cancel    name                          runs
 *   results   name                          runs, folder, files
 *   history                                 runs, root
 *
 * The inputs travel to the folder `incoming` between `prepare` and `submit`. Either side may be of
 * a release that does not know that key or `last_id`; they then go straight to `folder`.
 *
 * With `uses_parameters`, `script` and `prepare` refuse a parameter that the class does not use.
 *
 * `order` describes the submission. Any answer may have `warnings`, one a line; a failure has
 * `error`. */
#ifndef FRAGSIM_JOBS_SERVER_SERVER_H
#define FRAGSIM_JOBS_SERVER_SERVER_H

#include "base/io/json.h"

enum { PROTOCOL_VERSION = 1 };

/* A line with this, and then the answer; a login may print other things first. */
#define ANSWER_MARK "fragsim-answer\n"

/* Adds the mark and the answer. */
void server_answer(const char *request, Text *answer);

#endif
