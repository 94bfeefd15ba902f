// Draws one wave's lanes against banks or cache lines:
//
//     lanes  words in each bank                cycles
//     0-31   #·······························      32
#pragma once

#include "profile/picture.h"
#include "report/page.h"

namespace wavegrind::report {

/// `0-3,20-23`, or `0,2,4…62` for a long, even series.
std::string lane_list(LaneMask lanes);
std::string whose_wave(const profile::Example& example);
/// Empty unless the instruction makes several such accesses each time, as `ds_read2_b32` does.
std::string several_accesses(const profile::Instruction& instruction, const profile::Access& access);

/// What one request costs, on average: its cycles by cause, or its lines.
void add_request_cost(Page& page, profile::Space space, const profile::Counters& counters,
                      std::string_view line_name = "cache line");

/// The bytes that the lanes get from the banks in a cycle, if `pieces` such accesses take `cycles`.
std::string bank_rate(const profile::Picture& picture, u32 pieces, u64 cycles);

/// `whose` names the wave. The shape is the sentence that a picture starts with.
void add_picture_shape(Page& page, const profile::Picture& picture, const std::string& whose);
void add_picture(Page& page, const profile::Picture& picture, const std::string& whose,
                 std::string_view line_name = "line");

/// Explains the marks of the pictures.
void add_picture_key(Page& page, bool banks, bool lines);

}  // namespace wavegrind::report
