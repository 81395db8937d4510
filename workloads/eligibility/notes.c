#include "workloads/eligibility/notes.h"

#include <stdlib.h>

#include "base/memory.h"

void job_notes_free(JobNotes *notes)
{
    free(notes->notes);
    text_free(&notes->texts);
    text_free(&notes->key);
    names_free(&notes->series);
    names_free(&notes->arrays);
    *notes = (JobNotes){0};
}

static uint32_t name_series(JobNotes *notes, Span user, Span name)
{
    text_clear(&notes->key);
    text_add_span(&notes->key, user);
    text_add_char(&notes->key, '\n');
    text_add_span(&notes->key, name);
    notes->series.tells_case_apart = true;
    return notes->key.failed ? NAME_NONE : names_add(&notes->series, text_span(&notes->key));
}

JobNote *job_notes_add(JobNotes *notes, const RecordHold *hold, Span id, Span user, Span name)
{
    JobNote note = {.delay = hold->delay,
                    .after_at = notes->texts.size,
                    .after_size = hold->after.size,
                    .series = NAME_NONE,
                    .array = NAME_NONE,
                    .throttle = hold->throttle};
    Span array = hold->array.size ? hold->array : span_take_until(&id, '_');
    if (hold->after.size)
        text_add_span(&notes->texts, hold->after);
    if (notes->texts.failed ||
        (hold->is_singleton && (note.series = name_series(notes, user, name)) == NAME_NONE) ||
        (hold->throttle && (note.array = names_add(&notes->arrays, array)) == NAME_NONE) ||
        !ARRAY_RESERVE(notes->notes, notes->capacity, notes->count + 1))
        return NULL;
    notes->notes[notes->count] = note;
    return &notes->notes[notes->count++];
}
