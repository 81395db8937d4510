#include "base/formula.h"
#include "base/text.h"
#include "tests/support/testing.h"

static const char *const VARIABLES[] = {"np", "cycles", "unknown"};
static const double VALUES[] = {48, 6, NAN};

static double value_of(const char *text)
{
    Error error;
    Formula *formula = formula_create(text, VARIABLES, COUNT_OF(VARIABLES), &error);
    if (!formula)
        fail_msg("%s: %s", text, error.text);
    double value = formula_evaluate(formula, VALUES);
    formula_destroy(formula);
    return value;
}

static void assert_refused(const char *text, const char *reason)
{
    Error error;
    assert_null(formula_create(text, VARIABLES, COUNT_OF(VARIABLES), &error));
    assert_contains(error.text, reason);
}

TEST(operators_bind_as_in_mathematics)
{
    assert_near(value_of("1 + 2 * 3"), 7, 0);
    assert_near(value_of("(1 + 2) * 3"), 9, 0);
    assert_near(value_of("10 - 4 - 3"), 3, 0);
    assert_near(value_of("np / cycles / 2"), 4, 0);
    assert_near(value_of("2 ^ 3 ^ 2"), 512, 0);
    assert_near(value_of("-2^2"), -4, 0);
    assert_near(value_of("2^-1*3"), 1.5, 0);
    assert_near(value_of("1 - -cycles"), 7, 0);
    assert_near(value_of("\t1.5e3+.5-25E-2\n"), 1500.25, 0);
}

TEST(functions_give_their_values)
{
    assert_near(value_of("floor(log2(np)) + 1"), 6, 0);
    assert_near(value_of("ceil(np / 5)"), 10, 0);
    assert_near(value_of("floor(-0.5)"), -1, 0);
    assert_near(value_of("sqrt(np + 1)"), 7, 0);
    assert_near(value_of("abs(cycles - np)"), 42, 0);
    assert_near(value_of("log10(1000)"), 3, 1e-15);
    assert_near(value_of("log(2)"), 0.693147180559945, 1e-15);
    assert_near(value_of("exp(1)"), 2.718281828459045, 1e-15);
    assert_near(value_of("min(np, cycles)"), 6, 0);
    assert_near(value_of("max(1, np, cycles)"), 48, 0);
}

TEST(an_undefined_step_makes_the_whole_undefined)
{
    const char *texts[] = {"1 / 0",   "0 / 0",    "1 / (1 / 0)",     "sqrt(-1)",
                           "log2(0)", "10 ^ 400", "min(1, unknown)", "unknown ^ 0"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_true(isnan(value_of(texts[i])));
}

TEST(mistakes_are_named)
{
    assert_refused("", "ends where a number, a name or '(' is expected");
    assert_refused("1 +", "ends where");
    assert_refused("(1", "')'");
    assert_refused("1)", "at ')'");
    assert_refused("2 np", "expected one of + - * / ^ at 'np'");
    assert_refused("1,5", "at ',5'");
    assert_refused("1.2.3", "'1.2.3' is not a finite number");
    assert_refused("1e", "'1e' is not");
    assert_refused("1e999", "'1e999' is not");
    assert_refused("cylces", "unknown variable 'cylces'; did you mean 'cycles'?");
    assert_refused("flor(1)", "unknown function 'flor'; did you mean 'floor'?");
    assert_refused("min(1)", "a second argument");
    assert_refused("sqrt(1, 2)", "expected ')'");
}

static void nest(Text *text, const char *opening, int levels)
{
    text_clear(text);
    for (int i = 0; i < levels; i++)
        text_add(text, opening);
    text_add(text, "1+1*1");
    for (int i = 0; i < levels; i++)
        text_add(text, ")");
}

TEST(depth_is_bounded_and_length_is_not)
{
    Text text = {0};
    nest(&text, "1+1*max(0,", 32); /* the fullest that the stack can be */
    assert_near(value_of(text_string(&text)), 34, 0);
    nest(&text, "(", 33);
    assert_refused(text_string(&text), "limit of 32 levels");
    nest(&text, "-", 100000);
    assert_refused(text_string(&text), "limit of 32 levels");
    nest(&text, "", 0);
    for (int i = 0; i < 10000; i++)
        text_add(&text, "+1");
    assert_near(value_of(text_string(&text)), 10002, 0);
    text_free(&text);
}

TEST(a_formula_knows_its_variables)
{
    Error error;
    Formula *formula = formula_create("2 * cycles", VARIABLES, COUNT_OF(VARIABLES), &error);
    assert_false(formula_uses(formula, 0));
    assert_true(formula_uses(formula, 1));
    formula_destroy(formula);
}

RUN_TESTS(CASE(operators_bind_as_in_mathematics), CASE(functions_give_their_values),
          CASE(an_undefined_step_makes_the_whole_undefined), CASE(mistakes_are_named),
          CASE(depth_is_bounded_and_length_is_not), CASE(a_formula_knows_its_variables))
