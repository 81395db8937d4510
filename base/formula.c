#include "base/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/suggest.h"

/* At each level a sum, a product and a function's earlier argument may wait on the stack. */
enum { DEPTH_LIMIT = 32, STACK_SIZE = 3 * (DEPTH_LIMIT + 1) };

/* One step in postfix order. Without a function it pushes its variable or its number. */
typedef struct {
    double (*unary)(double);
    double (*binary)(double, double);
    bool is_variable;
    size_t variable;
    double number;
} Step;

struct Formula {
    Step *steps;
    size_t count, capacity;
};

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
    {"floor", {.unary = floor}}, {"ceil", {.unary = ceil}}, {"log2", {.unary = log2}},
    {"sqrt", {.unary = sqrt}},   {"min", {.binary = fmin}}, {"max", {.binary = fmax}},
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
    parser->at = end;
    Step step = {0};
    if (number_parse_real(digits, &step.number) != NUMBER_OK)
        return FAIL(parser->error, "'%s' is not a finite number", span_excerpt(digits).text);
    return emit(parser, step);
}

static const char *function_name(size_t index)
{
    return index < COUNT_OF(FUNCTIONS) ? FUNCTIONS[index].name : NULL;
}

static int parse_call(Parser *parser, Span name)
{
    int index = name_lookup(function_name, span_excerpt(name).text, "function", parser->error);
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
                (parse_factor(parser) < 0 || emit(parser, (Step){.binary = pow}) < 0))) {
        return -1;
    }
    parser->depth--;
    return 0;
}

static int parse_product(Parser *parser)
{
    int status = parse_factor(parser);
    while (status == 0 && (peek(parser) == '*' || peek(parser) == '/')) {
        Step step = {.binary = *parser->at++ == '*' ? multiply : divide};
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

Formula *formula_create(const char *text, const char *const *variables, size_t count, Error *error)
{
    Formula *formula = calloc(1, sizeof *formula);
    Parser parser = {formula, text, variables, count, 0, error};
    int status = formula ? parse_sum(&parser) : FAIL_MEMORY(error);
    if (status == 0 && peek(&parser))
        status = fail_expecting(&parser, "one of + - * / ^");
    if (status == 0)
        return formula;
    formula_destroy(formula);
    return NULL;
}

void formula_destroy(Formula *formula)
{
    if (formula)
        free(formula->steps);
    free(formula);
}

double formula_evaluate(const Formula *formula, const double *values)
{
    double stack[STACK_SIZE + 1] = {0};
    size_t top = 0; /* slot 0 stays empty */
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
