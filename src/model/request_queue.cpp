#include "model/request_queue.h"

#include <algorithm>

namespace wavegrind::model {

void RequestQueue::grow() {
  // A heading, a request, its words and the last heading.
  constexpr size_t spare = 4 + look_ahead;
  const size_t used = slots();
  storage_.resize(std::max(2 * spare, 2 * storage_.size()));
  end_ = storage_.data() + used;
  limit_ = storage_.data() + storage_.size() - spare;
}

}  // namespace wavegrind::model
