#include <array>
#include <exception>
#include <new>

#include "cli/commands/commands.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/interruption.h"

int main(int argc, char** argv) {
  using namespace wavegrind::cli;
  wavegrind::clean_up_before_signals();
  try {
    const std::array commands{profile_command(), run_command(),     report_command(),
                              diff_command(),    pattern_command(), tune_command(),
                              measure_command(), probe_command(),   devices_command()};
    return static_cast<int>(dispatch(commands, argc, argv));
  } catch (const wavegrind::InputError& error) {
    print_message("wavegrind: ", error.what());
  } catch (const std::bad_alloc&) {
    print_message("wavegrind: ", "out of memory");
  } catch (const std::exception& error) {
    print_message("wavegrind: internal error: ", error.what());
  }
  return static_cast<int>(Status::bad_input);
}
