#include "study/sweep/run_record.h"

#include <string.h>
#include <zlib.h>

static char *put_word(char *at, uint64_t word, char ending)
{
    for (int shift = (63 - __builtin_clzll(word | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[word >> shift & 15];
    *at = ending;
    return at + 1;
}

/* Takes the character after it too. */
static uint64_t take_word(const char **at)
{
    uint64_t word = 0;
    for (char c; (c = *(*at)++) > ' ';)
        word = word << 4 | (uint64_t)((c & 15) + (c > '9' ? 9 : 0));
    return word;
}

static uint32_t checksum(uint32_t before, const char *text, size_t size)
{
    return (uint32_t)crc32_z(before, (const Bytef *)text, size);
}

size_t run_record_write(char line[RUN_RECORD_CAPACITY], size_t run, const Metrics *metrics)
{
    char *at = put_word(line, run, ' ');
    for (const Field *field = metric_fields; field->key; field++) {
        uint64_t word;
        memcpy(&word, (const char *)metrics + field->offset, sizeof word);
        at = put_word(at, word, ' ');
    }
    return (size_t)(put_word(at, checksum(0, line, (size_t)(at - line)), '\n') - line);
}

size_t run_record_number(Span line)
{
    const char *sum = memrchr(line.at, ' ', line.size);
    if (!sum || line.size >= RUN_RECORD_CAPACITY)
        return SIZE_MAX;
    uint32_t expected = checksum(0, line.at, (size_t)(++sum - line.at));
    return take_word(&sum) == expected ? take_word(&line.at) : SIZE_MAX;
}

void run_record_read(const char *line, Metrics *metrics)
{
    *metrics = (Metrics){0};
    take_word(&line);
    for (const Field *field = metric_fields; field->key; field++) {
        uint64_t word = *line > ' ' ? take_word(&line) : 0;
        memcpy((char *)metrics + field->offset, &word, sizeof word);
    }
}

uint32_t run_record_layout(void)
{
    uint32_t sum = 0;
    for (const Field *field = metric_fields; field->key; field++)
        sum = checksum(sum, field->key, strlen(field->key) + 1);
    return sum;
}
