/* usage: replay summary|schedule WORKLOAD [--OPTION VALUE]...
 * Prints what `fragsim run` does with --json or --jobs -, through the library. */
#include <fragsim/fragsim.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A date takes 16 digits to the microsecond. */
static void print_number(double number)
{
    printf("%.*g", number < 1e9 ? 15 : 16, number);
}

static int print_schedule(FragsimSimulation *simulation)
{
    size_t count;
    size_t rows;
    const FragsimColumn *columns = fragsim_schedule(simulation, &count, &rows);
    setlocale(LC_ALL, "C");
    for (size_t i = 0; i < count; i++)
        printf("%s%c", columns[i].name, i + 1 < count ? ',' : '\n');
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++) {
            if (columns[i].texts)
                fputs(columns[i].texts[row], stdout);
            else if (!isnan(columns[i].numbers[row]))
                print_number(columns[i].numbers[row]);
            putchar(i + 1 < count ? ',' : '\n');
        }
    return columns ? 0 : -1;
}

static int replay(FragsimSimulation *simulation, int argc, const char *const *argv)
{
    for (int i = 3; i + 1 < argc; i += 2)
        if (fragsim_set(simulation, argv[i] + 2, argv[i + 1]) < 0)
            return -1;
    if (argc < 3 || fragsim_load(simulation, &argv[2], 1) < 0 || fragsim_run(simulation) < 0)
        return -1;
    fputs(fragsim_warnings(simulation), stderr);
    if (strcmp(argv[1], "schedule") == 0)
        return print_schedule(simulation);
    const char *summary = fragsim_summary(simulation);
    return summary ? fputs(summary, stdout) : -1;
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    FragsimSimulation *simulation = fragsim_create();
    int failed = replay(simulation, argc, (const char *const *)argv) < 0;
    if (failed)
        fprintf(stderr, "%s\n", fragsim_error(simulation));
    fragsim_destroy(simulation);
    return failed;
}
