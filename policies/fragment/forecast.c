#include "policies/fragment/forecast.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "workloads/draws.h"

enum { RECENT_JOBS = 64 };

/* The lead that a plan needs, in standard errors. */
#define SURE_LEAD 1.0

size_t forecast_effort(RequestId first, size_t present)
{
    return first ? FORECAST_GUESSES * (present + FORECAST_JOBS) : present;
}

void forecast_draw(Forecast *forecast, const Schedule *schedule, RequestId first)
{
    uint32_t gaps = MIN(first, RECENT_JOBS);
    uint64_t draws = (uint64_t)first * FORECAST_GUESSES * FORECAST_JOBS * 2;
    forecast->guesses = first ? FORECAST_GUESSES : 1;
    forecast->jobs = first ? FORECAST_JOBS : 0;
    for (size_t guess = 0; guess < forecast->guesses; guess++) {
        Time submit = schedule->requests[first].submit;
        for (size_t i = 0; i < forecast->jobs; i++) {
            const Request *after_gap =
                &schedule->requests[first - draw_below(0, DRAW_FORECAST, draws++, gaps)];
            RequestId like = first - draw_below(0, DRAW_FORECAST, draws++, gaps + 1);
            Request request = schedule_base_job(schedule, like).request;
            /* A guess that would overflow the clock ends in a batch. */
            submit = MIN(submit + (after_gap->submit - after_gap[-1].submit), TIME_NEVER / 4);
            request.submit = submit;
            forecast->drawn[guess][i] = (SimJob){request, request.estimate};
        }
    }
}

Outcomes forecast_run(const Forecast *forecast, Trial *trial)
{
    Outcomes outcomes = {0};
    for (size_t guess = 0; guess < forecast->guesses; guess++) {
        for (size_t i = 0; i < forecast->jobs; i++)
            trial_add(trial, forecast->drawn[guess][i]);
        Score score = outcomes.each[guess] = trial_run(trial);
        trial->schedule.count -= forecast->jobs;
        outcomes.mean.makespan += score.makespan / (Time)forecast->guesses;
        outcomes.mean.turnaround += score.turnaround / (Time)forecast->guesses;
    }
    return outcomes;
}

bool forecast_is_sure(const Forecast *forecast, const Outcomes *better, const Outcomes *worse,
                      Objective objective)
{
    double leads[FORECAST_GUESSES] = {0};
    size_t count = forecast->guesses;
    for (size_t guess = 0; guess < count; guess++)
        leads[guess] =
            score_cost(worse->each[guess], objective) - score_cost(better->each[guess], objective);
    return count == 1 || gsl_stats_mean(leads, 1, count) * sqrt((double)count) >=
                             SURE_LEAD * gsl_stats_sd(leads, 1, count);
}
