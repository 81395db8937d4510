#include <stdio.h>

#include "base/align.h"
#include "base/io/csv.h"
#include "base/io/table.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "tests/support/testing.h"

TEST(a_bulk_array_keeps_its_contents_as_it_grows)
{
    size_t *array = NULL;
    size_t count = 0;
    for (size_t capacity = 1; capacity < 3000000; capacity *= 5) {
        array = bulk_resize(array, capacity, sizeof *array);
        REQUIRE(array);
        for (; count < capacity; count++)
            array[count] = count * 3;
    }
    for (size_t i = 0; i < count; i++)
        REQUIRE(array[i] == i * 3);
    assert_null(bulk_resize(array, SIZE_MAX / 4, 8));
    bulk_free(array);
}

TEST(names_match_in_any_case_and_keep_their_spelling)
{
    Names names = {0};
    char name[16];
    for (uint32_t i = 0; i < 1000; i++) {
        snprintf(name, sizeof name, "App%u", i);
        assert_int_equal(names_add(&names, span_of(name)), i);
    }
    assert_int_equal(names_add(&names, span_of("aPP731")), 731);
    assert_string_equal(names.spellings[731], "App731");
    assert_int_equal(names_find(&names, span_of("app1000")), NAME_NONE);
    names_free(&names);
}

TEST(edit_distance_counts_a_swap_once)
{
    assert_int_equal(edit_distance(span_of("kitten"), "sitting"), 3);
    assert_int_equal(edit_distance(span_of("nodse"), "nodes"), 1);
    assert_int_equal(edit_distance(span_of("NODES"), "nodes"), 0);
}

TEST(an_excerpt_is_short_and_valid_utf8)
{
    assert_string_equal(span_excerpt(span_of("a\033[2J\xE9 é")).text, "a?[2J? é");
    Text text = {0};
    text_add(&text, "x");
    for (int i = 0; i < 40; i++)
        text_add(&text, "é");
    Excerpt excerpt = span_excerpt(text_span(&text));
    assert_string_equal(excerpt.text + strlen(excerpt.text) - 5, "é...");
    text_free(&text);
}

TEST(columns_line_up)
{
    Text rows = {0};
    Text out = {0};
    text_add(&rows, "\tx\ty\nlong name\t1\t\né\t22\t333\n");
    align_columns(&out, &rows);
    assert_string_equal(out.data, "            x    y\nlong name   1\né          22  333\n");
    text_free(&rows);
    text_free(&out);
}

TEST(a_formula_is_guarded_and_any_text_reads_back)
{
    const char *cells[] = {"=1+1", "@x",         "-",          "'=1", "'plain",
                           "a,b",  "say \"hi\"", "two\nlines", "+,\""};
    Text csv = {0};
    Table table;
    Error error;
    text_add(&csv, "text,other\n");
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        csv_add_text(&csv, cells[i]);
        text_add(&csv, ",1\n");
    }
    assert_contains(csv.data, "\n'=1+1,1\n'@x,1\n'-,1\n");
    REQUIRE(table_parse(&table, "t", &csv, &error) == 0);
    assert_int_equal(table.rows, COUNT_OF(cells));
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        assert_string_equal(table_text(&table, i, "text"), cells[i]);
    table_free(&table);
    text_free(&csv);
}

RUN_TESTS(CASE(a_bulk_array_keeps_its_contents_as_it_grows),
          CASE(names_match_in_any_case_and_keep_their_spelling),
          CASE(edit_distance_counts_a_swap_once), CASE(an_excerpt_is_short_and_valid_utf8),
          CASE(columns_line_up), CASE(a_formula_is_guarded_and_any_text_reads_back))
