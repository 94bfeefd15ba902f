// Each rule adds its findings to the advice, or says what it checked and found in order.
//
// A pattern that is a flaw in any kernel is reported even where another limit hides it. One that sound
// kernels have too is reported only if the time model says that mending it pays.
#pragma once

#include "advice/evidence.h"

namespace wavegrind::advice {

/// The gains that are worth an edit of a few lines, and a new design.
constexpr double worth_an_edit = 1.15;
constexpr double worth_a_rewrite = 1.4;

void check_banks(const Evidence& evidence, profile::Advice& advice);
void check_coalescing(const Evidence& evidence, profile::Advice& advice);
void check_channels(const Evidence& evidence, profile::Advice& advice);
void check_thrashing(const Evidence& evidence, profile::Advice& advice);
void check_tiling(const Evidence& evidence, profile::Advice& advice);
void check_narrow_loads(const Evidence& evidence, profile::Advice& advice);
void check_uniform_loads(const Evidence& evidence, profile::Advice& advice);
void check_scratch(const Evidence& evidence, profile::Advice& advice);
void check_spills(const Evidence& evidence, profile::Advice& advice);
void check_occupancy(const Evidence& evidence, profile::Advice& advice);
void check_grid(const Evidence& evidence, profile::Advice& advice);
void check_divergence(const Evidence& evidence, profile::Advice& advice);
void check_atomics(const Evidence& evidence, profile::Advice& advice);

}  // namespace wavegrind::advice
