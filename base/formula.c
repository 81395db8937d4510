#include "base/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/formula_steps.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/suggest.h"

typedef struct {
    Formula *formula;
    const char *at;
    const char *const *variables;
    size_t variable_count, depth;
    Error *error;
} Parser;

static const struct {
    const char *name;
    Step step;
} FUNCTIONS[] = {
    {"floor", {.unary = floor}},
    {"ceil", {.unary = ceil}},
    {"log2", {.unary = log2, .shape = SHAPE_INEXACT}},
    {"sqrt", {.unary = sqrt}},
    {"min", {.binary = fmin}},
    {"max", {.binary = fmax}},
    {"log", {.unary = log, .shape = SHAPE_INEXACT}},
    {"log10", {.unary = log10, .shape = SHAPE_INEXACT}},
    {"exp", {.unary = exp, .shape = SHAPE_INEXACT}},
    {"abs", {.unary = fabs, .shape = SHAPE_MAGNITUDE}},
};

static double negate(double a)
{
    return 0 - a; /* unlike -a, never a zero that prints as -0 */
}

static double add(double a, double b)
{
    return a + b;
}

static double subtract(double a, double b)
{
    return a - b;
}

static double multiply(double a, double b)
{
    return a * b;
}

static double divide(double a, double b)
{
    return b == 0 ? NAN : a / b;
}

static int emit(Parser *parser, Step step)
{
    Formula *formula = parser->formula;
    if (!ARRAY_RESERVE(formula->steps, formula->capacity, formula->count + 1))
        return FAIL_MEMORY(parser->error);
    formula->steps[formula->count++] = step;
    return 0;
}

static char peek(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return *parser->at;
}

static bool take(Parser *parser, char symbol)
{
    bool found = peek(parser) == symbol;
    parser->at += found;
    return found;
}

static int fail_expecting(Parser *parser, const char *what)
{
    if (!peek(parser))
        return FAIL(parser->error, "the formula ends where %s is expected", what);
    return FAIL(parser->error, "expected %s at '%s'", what, span_excerpt(span_of(parser->at)).text);
}

static int parse_sum(Parser *parser);

static int parse_closing(Parser *parser)
{
    return take(parser, ')') ? 0 : fail_expecting(parser, "')'");
}

static int parse_number(Parser *parser)
{
    Span digits = {parser->at, strspn(parser->at, "0123456789.")};
    const char *end = digits.at + digits.size;
    if (*end == 'e' || *end == 'E') {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, "0123456789");
    }
    digits.size = (size_t)(end - digits.at);
    Step step = {0};
    if (number_parse_real(digits, &step.number) != NUMBER_OK)
        return FAIL(parser->error, "'%s' is not a finite number", span_excerpt(digits).text);
    parser->at = end;
    return emit(parser, step);
}

static const char *function_name(size_t index)
{
    return index < COUNT_OF(FUNCTIONS) ? FUNCTIONS[index].name : NULL;
}

static int parse_call(Parser *parser, Span name)
{
    int index = name_lookup(function_name, span_excerpt(name).text, "function", parser->error);
    if (index < 0)
        parser->at = name.at;
    if (index < 0 || parse_sum(parser) < 0)
        return -1;
    Step step = FUNCTIONS[index].step;
    if (step.unary)
        return parse_closing(parser) < 0 ? -1 : emit(parser, step);
    if (peek(parser) != ',')
        return fail_expecting(parser, "',' and a second argument");
    while (take(parser, ','))
        if (parse_sum(parser) < 0 || emit(parser, step) < 0)
            return -1;
    return parse_closing(parser);
}

static int parse_name(Parser *parser)
{
    Span name = {parser->at, 0};
    while (isalnum((unsigned char)name.at[name.size]) || name.at[name.size] == '_')
        name.size++;
    parser->at += name.size;
    if (take(parser, '('))
        return parse_call(parser, name);
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < parser->variable_count; i++)
        if (span_is(name, parser->variables[i]))
            return emit(parser, (Step){.is_variable = true, .variable = i});
    for (size_t i = 0; i < parser->variable_count; i++)
        suggestion_consider(&suggestion, parser->variables[i]);
    parser->at = name.at;
    error_write(parser->error, "unknown variable '%s'", span_excerpt(name).text);
    if (suggestion.nearest)
        error_append(parser->error, "; did you mean '%s'?", suggestion.nearest);
    return -1;
}

static int parse_operand(Parser *parser)
{
    char first = peek(parser);
    if (is_digit(first) || first == '.')
        return parse_number(parser);
    if (isalpha((unsigned char)first) || first == '_')
        return parse_name(parser);
    if (!take(parser, '('))
        return fail_expecting(parser, "a number, a name or '('");
    return parse_sum(parser) < 0 ? -1 : parse_closing(parser);
}

/* Every recursion passes through here, so this alone bounds the depth. */
static int parse_factor(Parser *parser)
{
    if (parser->depth++ > DEPTH_LIMIT)
        return FAIL(parser->error, "the formula nests deeper than the limit of %d levels",
                    DEPTH_LIMIT);
    if (take(parser, '-')) {
        if (parse_factor(parser) < 0 || emit(parser, (Step){.unary = negate}) < 0)
            return -1;
    } else if (parse_operand(parser) < 0 ||
               (take(parser, '^') &&
                (parse_factor(parser) < 0 ||
                 emit(parser, (Step){.binary = pow, .shape = SHAPE_POWER}) < 0))) {
        return -1;
    }
    parser->depth--;
    return 0;
}

static int parse_product(Parser *parser)
{
    int status = parse_factor(parser);
    while (status == 0 && (peek(parser) == '*' || peek(parser) == '/')) {
        Step step = *parser->at++ == '*' ? (Step){.binary = multiply}
                                         : (Step){.binary = divide, .shape = SHAPE_QUOTIENT};
        status = parse_factor(parser) < 0 ? -1 : emit(parser, step);
    }
    return status;
}

static int parse_sum(Parser *parser)
{
    int status = parse_product(parser);
    while (status == 0 && (peek(parser) == '+' || peek(parser) == '-')) {
        Step step = {.binary = *parser->at++ == '+' ? add : subtract};
        status = parse_product(parser) < 0 ? -1 : emit(parser, step);
    }
    return status;
}

/* Moves the text on to where the reading stopped. */
static Formula *parse(const char **text, const char *const *variables, size_t count, Error *error)
{
    Formula *formula = calloc(1, sizeof *formula);
    Parser parser = {formula, *text, variables, count, 0, error};
    int status = formula ? parse_sum(&parser) : FAIL_MEMORY(error);
    if (status == 0 && peek(&parser))
        status = fail_expecting(&parser, "one of + - * / ^");
    *text = parser.at;
    if (status == 0)
        return formula;
    formula_destroy(formula);
    return NULL;
}

Formula *formula_create(const char *text, const char *const *variables, size_t count, Error *error)
{
    return parse(&text, variables, count, error);
}

int formula_check(const char *text, const char *const *variables, size_t count, Error *error)
{
    const char *stop = text;
    Error reason;
    Formula *formula = parse(&stop, variables, count, &reason);
    if (!formula)
        return FAIL(error, "at character %zu: %s", (size_t)(stop - text) + 1, reason.text);
    formula_destroy(formula);
    return 0;
}

void formula_destroy(Formula *formula)
{
    if (formula)
        free(formula->steps);
    free(formula);
}

double formula_evaluate(const Formula *formula, const double *values)
{
    double stack[STACK_SIZE + 1]; /* not cleared, for that would take most of the time */
    size_t top = 0;
    stack[0] = 0;
    for (size_t i = 0; i < formula->count; i++) {
        const Step *step = &formula->steps[i];
        if (step->binary && top > 1) {
            top--;
            stack[top] = step->binary(stack[top], stack[top + 1]);
        } else if (step->unary) {
            stack[top] = step->unary(stack[top]);
        } else {
            stack[++top] = step->is_variable ? values[step->variable] : step->number;
        }
        if (!isfinite(stack[top]))
            return NAN;
    }
    return stack[top];
}

bool formula_uses(const Formula *formula, size_t variable)
{
    for (size_t i = 0; i < formula->count; i++)
        if (formula->steps[i].is_variable && formula->steps[i].variable == variable)
            return true;
    return false;
}
