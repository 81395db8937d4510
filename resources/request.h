/* What a job asks of the machine, and what it is given. */
#ifndef FRAGSIM_RESOURCES_REQUEST_H
#define FRAGSIM_RESOURCES_REQUEST_H

#include "base/types.h"

/* Any estimate can be added to an earlier time. */
#define CLOCK_LIMIT (90 * TIME_LIMIT)
#define CLOCK_OVERFLOW "the replay's clock would overflow: it passes the limit of 9 x 10^12 s"

/* What a job's speed-up rests on. */
typedef enum { CURVE_NONE, CURVE_MEASURED, CURVE_TRANSFERRED, CURVE_RANDOM, CURVE_KINDS } CurveKind;

enum { JOB_BITS = 28 }; /* enough for JOB_LIMIT */

/* All that a scheduler knows of a job. Its run time is not here: only the simulator has that. */
typedef struct {
    Time submit;
    Time estimate;
    int32_t nodes;           /* N + L */
    unsigned job : JOB_BITS; /* its position in the workload */
    unsigned curve : 2;      /* a CurveKind; CURVE_NONE unless it has extra nodes */
    unsigned halved : 1;     /* it takes one half of each of its nodes */
} Request;

/* A position among the requests, which are in order of arrival. */
typedef uint32_t RequestId;
#define NO_REQUEST UINT32_MAX

typedef struct Allocation Allocation;

/* A part of the machine for a stretch of time: a running job's, a reservation, or downtime. */
typedef struct {
    Time from, until;
    int32_t nodes;
    RequestId request;      /* NO_REQUEST for downtime */
    Allocation *allocation; /* what it takes of each counter; NULL where nodes are only counted */
} Booking;

#endif
