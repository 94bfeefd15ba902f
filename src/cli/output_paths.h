// Refuses, before a long run, an output that could not be saved or would destroy an input.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/request.h"

namespace wavegrind::cli {

/// Throws InputError if one of `outputs` cannot be written, is one of `inputs` or is named twice.
void check_output_paths(std::span<const std::string> outputs, std::span<const std::string> inputs);

/// The same, with the files that the request reads and saves added.
void check_request_paths(const api::Request& request, std::vector<std::string> outputs,
                         std::vector<std::string> inputs = {});

}  // namespace wavegrind::cli
