#include "base/os/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    Task task;
    void *context;
    size_t count;
    atomic_size_t next;
} Work;

typedef struct {
    Work *work;
    pthread_t thread;
    size_t number;
    size_t failed_task; /* SIZE_MAX if none */
    Error error;
} Worker;

static void *take_tasks(void *argument)
{
    Worker *worker = argument;
    Work *work = worker->work;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        if (work->task(work->context, index, worker->number, &worker->error) < 0) {
            worker->failed_task = index;
            atomic_store(&work->next, work->count);
        }
    return NULL;
}

int parallel_for(size_t count, size_t threads, Task task, void *context, Error *error)
{
    Work work = {.task = task, .context = context, .count = count};
    threads = MAX(MIN(threads, count), 1);
    Worker *workers = calloc(threads, sizeof *workers);
    if (!workers)
        return FAIL_MEMORY(error);
    size_t started = 0;
    for (; started < threads; started++) {
        Worker *worker = &workers[started];
        *worker = (Worker){.work = &work, .number = started, .failed_task = SIZE_MAX};
        if (started && pthread_create(&worker->thread, NULL, take_tasks, worker) != 0)
            break; /* those that did start do all the work */
    }
    take_tasks(&workers[0]);
    const Worker *first = &workers[0];
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        if (workers[i].failed_task < first->failed_task)
            first = &workers[i];
    }
    int status = first->failed_task == SIZE_MAX ? 0 : FAIL(error, "%s", first->error.text);
    free(workers);
    return status;
}
